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
  reduce:
    partitions: 2
    partitioner: totalOrder # every line of one part file comes before those of the next
  output:
    path: s3://examples/sort/output
