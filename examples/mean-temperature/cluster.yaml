apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: mean-temperature
spec:
  storage:
    endpoint: http://minio.default.svc:9000
    credentialsSecret: minio
  input:
    paths:
      - s3://examples/mean-temperature/input
    splitSize: 128 # so small that each file gets a map of its own
  java:
    class: io.kubemapreduce.examples.MeanTemperature
  output:
    path: s3://examples/mean-temperature/output
