apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: secondary-sort
spec:
  input:
    paths:
      - input
  java:
    class: io.kubemapreduce.examples.SecondarySort
  output:
    path: output
