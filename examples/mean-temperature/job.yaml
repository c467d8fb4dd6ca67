apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: mean-temperature
spec:
  input:
    paths:
      - input
    splitSize: 128 # so small that each file gets a map of its own
  java:
    class: io.kubemapreduce.examples.MeanTemperature
  output:
    path: output
