apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - crd/mapreducejobs.yaml
  - manifests.yaml

# Put the image that you built and pushed in newName and newTag. Jobs run it too, unless they set spec.image.
images:
  - name: localhost/kube-mapreduce
    newName: localhost/kube-mapreduce
    newTag: dev
