apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: fares
spec:
  input:
    paths:
      - input
  java:
    class: io.kubemapreduce.examples.Fares
  output:
    path: output
