apiVersion: v2
name: kube-mapreduce
description: MapReduce on Kubernetes and object storage
version: 0.1.0
appVersion: 0.1.0
# The first with ValidatingAdmissionPolicy.
kubeVersion: ">=1.30.0-0"
