apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: wordcount
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    credentialsSecret: minio
  input:
    paths:
      - s3://examples/wordcount/input
  java:
    class: io.kubemapreduce.examples.WordCount
  reduce:
    partitions: 2
  output:
    path: s3://examples/wordcount/output
