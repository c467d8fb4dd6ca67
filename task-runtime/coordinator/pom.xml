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

  <artifactId>kmr-coordinator</artifactId>
  <description>The scheduler, the journal, and their thin shell</description>

  <dependencies>
    <dependency>
      <groupId>io.kubemapreduce</groupId>
      <artifactId>kmr-model</artifactId>
    </dependency>
    <dependency>
      <groupId>io.kubemapreduce</groupId>
      <artifactId>kmr-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>io.kubemapreduce</groupId>
      <artifactId>kmr-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>io.kubemapreduce</groupId>
      <artifactId>kmr-worker</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.kubemapreduce</groupId>
      <artifactId>kmr-model</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.kubemapreduce</groupId>
      <artifactId>kmr-transport</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
