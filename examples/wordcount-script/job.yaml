apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: wordcount-script
spec:
  input:
    paths:
      - input
  streaming:
    mapper: awk '{ for (i = 1; i <= NF; i++) print $i "\t1" }'
    combiner: awk -f sum.awk
    reducer: awk -f sum.awk
  files:
    - name: sum.awk
      from: sum.awk
  reduce:
    partitions: 2
  output:
    path: output
