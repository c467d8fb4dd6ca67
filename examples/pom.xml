<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.kubemapreduce</groupId>
    <artifactId>kmr-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>kmr-examples</artifactId>
  <description>Example jobs, each in a folder with its YAML, data and expected output</description>

  <dependencies>
    <dependency>
      <groupId>io.kubemapreduce</groupId>
      <artifactId>kmr-api</artifactId>
    </dependency>
  </dependencies>

  <build>
    <!-- An example's code lies beside its YAML, where a reader looks for it. -->
    <sourceDirectory>${project.basedir}</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <includes>
            <include>*/*.java</include>
          </includes>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>*/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
