apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: wordcount
spec:
  input:
    paths:
      - input
  java:
    class: io.kubemapreduce.examples.WordCount
  reduce:
    partitions: 2
  output:
    path: output
