<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>fs.s3a.impl</name><value>io.kubemapreduce.hadoop.fs.StoreFileSystem</value></property>
  <property><name>fs.s3.impl</name><value>io.kubemapreduce.hadoop.fs.StoreFileSystem</value></property>
  <property><name>fs.file.impl</name><value>io.kubemapreduce.hadoop.fs.PlainLocalFileSystem</value></property>
  <property><name>fs.defaultFS</name><value>${kmr.defaultFileSystem}</value></property>
  <property><name>io.file.buffer.size</name><value>131072</value></property>
  <property><name>fs.automatic.close</name><value>false</value></property>
</configuration>
