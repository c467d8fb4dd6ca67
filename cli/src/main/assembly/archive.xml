<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <file>
      <source>src/main/sh/kmr</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>src/main/sh/kmr</source>
      <outputDirectory>bin</outputDirectory>
      <destName>kubectl-mr</destName>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>src/main/sh/launch.bash</source>
      <outputDirectory>libexec</outputDirectory>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>target</directory>
      <outputDirectory>libexec</outputDirectory>
      <includes>
        <include>kmr-cli.jar</include>
        <include>lib/*.jar</include>
        <include>jobs/*.jar</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>../hadoop/target/lib</directory>
      <outputDirectory>libexec/hadoop</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>..</directory>
      <outputDirectory/>
      <includes>
        <include>LICENSE</include>
        <include>README.md</include>
        <include>docs/</include>
        <include>examples/</include>
      </includes>
      <excludes>
        <exclude>examples/pom.xml</exclude>
        <exclude>examples/target/</exclude>
        <exclude>examples/*/output*/</exclude>
      </excludes>
    </fileSet>
  </fileSets>
</assembly>
