<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>mapreduce.framework.name</name><value>kmr</value></property>
  <property><name>mapreduce.client.completion.pollinterval</name><value>50</value></property>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>50</value></property>
  <property><name>mapreduce.client.libjars.wildcard</name><value>false</value></property>
  <property><name>mapreduce.fileoutputcommitter.algorithm.version</name><value>1</value></property>
</configuration>
