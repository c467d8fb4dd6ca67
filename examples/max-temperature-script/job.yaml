apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: max-temperature-script
spec:
  input:
    paths:
      - input
    splitSize: 128 # so small that each file gets a map of its own
  streaming:
    mapper: awk -F, 'NF { print substr($1, 1, 4) "\t" $3 }'
    combiner: awk -f max.awk
    reducer: awk -f max.awk
  files:
    - name: max.awk
      from: max.awk
  output:
    path: output
