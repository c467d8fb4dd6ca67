apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: top-n
spec:
  input:
    paths:
      - input
    splitSize: 64 # so small that each file gets a map of its own
  java:
    class: io.kubemapreduce.examples.TopN
  parameters:
    LIMIT: "3"
  output:
    path: output
