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
  reduce:
    partitions: 2
    partitioner: totalOrder # every line of one part file comes before those of the next
  output:
    path: output
