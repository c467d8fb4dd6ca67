apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: secondary-sort
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    credentialsSecret: minio
  input:
    paths:
      - s3://examples/secondary-sort/input
  java:
    class: io.kubemapreduce.examples.SecondarySort
  output:
    path: s3://examples/secondary-sort/output
