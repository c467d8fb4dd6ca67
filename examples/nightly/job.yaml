apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: nightly
spec:
  parameters:
    MONTH: "2026-03" # for another, give -p MONTH=2026-04
  input:
    paths:
      - input/$(MONTH) # gains a file each night
  streaming:
    mapper: awk '{ print $3 "\t" $5 }' # the path, and the bytes that were sent
    aggregate: sum
  incremental: true # maps only the files that are new or have changed
  output:
    path: output/$(MONTH)
    mode: replace # last night's result stays until this one is complete
