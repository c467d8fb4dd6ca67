apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: sort
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    credentialsSecret: minio
  input:
    paths:
      - s3://examples/sort/input
  java:
    class: io.kubemapreduce.examples.Sort
  output:
    path: s3://examples/sort/output
