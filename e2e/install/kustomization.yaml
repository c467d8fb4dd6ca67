# The product with two node datasets. Copy this folder to declare datasets of your own.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - ../../deploy

configMapGenerator:
  - name: kmr-installation
    namespace: kube-mapreduce
    behavior: replace
    files: [installation.yaml]

patches:
  - path: agent-datasets.yaml
