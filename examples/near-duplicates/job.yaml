apiVersion: kubemapreduce.io/v1alpha1
kind: MapReduceJob
metadata:
  name: near-duplicates
spec:
  input:
    paths:
      - input
  files:
    - name: duplicates.py
      from: duplicates.py
  steps:
    - name: edges
      streaming:
        mapper: python3 duplicates.py bands
        reducer: python3 duplicates.py edges
    - name: start
      streaming: {mapper: cat, reducer: python3 duplicates.py start}
    - name: offer
      inputs:
        - step: start # from the second round on, the result of least
        - step: edges
      streaming: {mapper: cat, reducer: python3 duplicates.py offer}
    - name: least
      streaming: {mapper: cat, reducer: python3 duplicates.py least}
      repeat: {from: offer, rounds: 40, untilZero: labels.changed}
    - name: annotate
      inputs:
        - step: least
        - paths:
            - input
      streaming: {mapper: cat, reducer: python3 duplicates.py annotate}
  output:
    path: output
