<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.kubemapreduce</groupId>
    <artifactId>kmr-task-runtime</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>kmr-worker</artifactId>
  <description>A worker's attempts, and their publishing and fetching</description>

  <dependencies>
    <dependency>
      <groupId>io.kubemapreduce</groupId>
      <artifactId>kmr-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>io.kubemapreduce</groupId>
      <artifactId>kmr-transport</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
