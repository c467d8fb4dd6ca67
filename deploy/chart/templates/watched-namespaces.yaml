{{- with .Values.watchNamespaces }}
# The operator cannot see a job in any other namespace, so that job would wait with no word of why.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: kmr-watched-namespaces}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [kubemapreduce.io], apiVersions: ["*"], resources: [mapreducejobs], operations: [CREATE]}
  validations:
    - expression: {{ printf "request.namespace in %s" (toJson .) | quote }}
      messageExpression: >-
        "kube-mapreduce does not watch the namespace " + request.namespace + "; add it to the chart's watchNamespaces"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: kmr-watched-namespaces}
spec: {policyName: kmr-watched-namespaces, validationActions: [Deny]}
{{- end }}
