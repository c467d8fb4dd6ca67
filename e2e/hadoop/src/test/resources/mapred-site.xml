<?xml version="1.0" encoding="UTF-8"?>
<!-- For Hadoop's local runner, whose client would wait a second or more for each job. -->
<configuration>
  <property><name>mapreduce.client.completion.pollinterval</name><value>20</value></property>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>20</value></property>
  <property><name>mapreduce.task.io.sort.mb</name><value>4</value></property>
</configuration>
