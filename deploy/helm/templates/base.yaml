{{- /* Every object of the kustomize base, so that there is no second copy of any. */}}
{{- range $file := (.Files.Get "base/kustomization.yaml" | fromYaml).resources }}
  {{- $text := $.Files.Get (print "base/" $file) | required (print "the chart cannot read base/" $file) }}
  {{- range $document := regexSplit "(?m)^---$" $text -1 }}
    {{- $object := fromYaml $document }}
    {{- with $object.Error }}{{ fail (printf "base/%s: %s" $file .) }}{{ end }}
    {{- $kind := $object.kind | default "" }}
    {{- if eq $kind "StatefulSet" }}
      {{- include "muster.applyValues" (dict "set" $object "Values" $.Values "Chart" $.Chart) }}
    {{- else if eq $kind "CustomResourceDefinition" }}
      {{- /* Deleting one would delete every team's terms, usage and history. */}}
      {{- $_ := merge $object.metadata (dict "annotations" (dict "helm.sh/resource-policy" "keep")) }}
    {{- end }}
    {{- /* The namespace that holds the release is there before it, so it cannot be part of it. */}}
    {{- if and $kind (not (and (eq $kind "Namespace") (eq $object.metadata.name $.Release.Namespace))) }}
---
{{ toYaml $object }}
    {{- end }}
  {{- end }}
{{- else }}
  {{- fail "the chart's `base` must be a link to Muster's deploy folder; `helm package` makes a chart that can be moved" }}
{{- end }}
