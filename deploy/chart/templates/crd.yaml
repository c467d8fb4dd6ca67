{{- /* A template, because Helm never upgrades what is in crds/. Deleting it would delete every job. */}}
{{- if .Values.crd.install }}
{{- $crd := .Files.Get "files/crd.yaml" | fromYaml }}
{{- $metadata := required "files/crd.yaml must be a symbolic link to deploy/crd/mapreducejobs.yaml" $crd.metadata }}
{{- $_ := set $metadata "annotations" (dict "helm.sh/resource-policy" "keep") }}
{{- toYaml $crd }}
{{- end }}
