apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: inverted-index
spec:
  input:
    paths:
      - input
  java:
    class: io.kubemapreduce.examples.InvertedIndex
  output:
    path: output
