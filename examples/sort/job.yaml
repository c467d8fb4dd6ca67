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
  reduce:
    partitions: 2
    partitioner: totalOrder # every line of one part file comes before those of the next
  output:
    path: output
