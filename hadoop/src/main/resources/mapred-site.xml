<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>mapreduce.framework.name</name><value>kmr</value></property>
  <property><name>mapreduce.client.completion.pollinterval</name><value>50</value></property>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>50</value></property>
  <property><name>mapreduce.client.libjars.wildcard</name><value>false</value></property>
  <property><name>mapreduce.fileoutputcommitter.algorithm.version</name><value>1</value></property>
  <!-- Hadoop Streaming cannot find its own jar under a path with a space. -->
  <property><name>stream.shipped.hadoopstreaming</name><value>${kmr.streamingJar}</value></property>
  <!-- The default is in hadoop-aws, whose place the engine takes. -->
  <property>
    <name>mapreduce.outputcommitter.factory.scheme.s3a</name>
    <value>org.apache.hadoop.mapreduce.lib.output.FileOutputCommitterFactory</value>
  </property>
</configuration>
