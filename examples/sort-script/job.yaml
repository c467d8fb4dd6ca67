apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: sort-script
spec:
  input:
    paths:
      - input
  streaming:
    mapper: cat # with no reducer, the sorted lines are the output
  output:
    path: output
