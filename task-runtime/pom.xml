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

  <artifactId>kmr-task-runtime</artifactId>
  <packaging>pom</packaging>
  <description>What runs in a job's pods, in the agents and in a local run</description>

  <modules>
    <module>model</module>
    <module>transport</module>
    <module>storage</module>
    <module>engine</module>
    <module>worker</module>
    <module>coordinator</module>
    <module>agent</module>
    <module>runner</module>
  </modules>
</project>
