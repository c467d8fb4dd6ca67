apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - crd/mapreducejobs.yaml
  - namespace.yaml
  - operator-rbac.yaml
  - operator.yaml
  - agent-rbac.yaml
  - agent.yaml
  - user-rbac.yaml
  - network-policies.yaml

# The name gains a hash of the content, so a change restarts the operator and the agents.
configMapGenerator:
  - name: kmr-installation
    namespace: kube-mapreduce
    files: [installation.yaml]

# The image that you built and pushed. Jobs run it too, unless they set spec.image.
images:
  - name: kube-mapreduce
    newName: localhost/kube-mapreduce
    newTag: dev
