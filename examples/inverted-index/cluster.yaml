apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: inverted-index
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    credentialsSecret: minio
  input:
    paths:
      - s3://examples/inverted-index/input
  java:
    class: io.kubemapreduce.examples.InvertedIndex
  output:
    path: s3://examples/inverted-index/output
