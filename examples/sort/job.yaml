apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: sort
spec:
  input:
    paths:
      - input
  java:
    class: io.kubemapreduce.examples.Sort
  output:
    path: output
