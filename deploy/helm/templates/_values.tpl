{{/* These change the base's StatefulSet in place, and print nothing. */}}

{{- define "muster.applyValues" }}
  {{- $pod := .set.spec.template }}
  {{- $parts := dict "pod" $pod "container" (first $pod.spec.containers) | merge . }}
  {{- $_ := set .set.spec "replicas" .Values.replicas }}
  {{- include "muster.applyToContainer" $parts }}
  {{- include "muster.applyFlags" $parts }}
  {{- include "muster.applyToPod" $parts }}
  {{- include "muster.applyStorage" $parts }}
  {{- include "muster.applySchedulerConfig" $parts }}
{{- end }}

{{- define "muster.applyToContainer" }}
  {{- $image := .Values.image }}
  {{- $name := printf "%s:%s" $image.repository ($image.tag | default .Chart.AppVersion) }}
  {{- $_ := set .container "image" (list $name $image.digest | compact | join "@") }}
  {{- $_ := set .container "resources" (.Values.resources | default dict) }}
  {{- with $image.pullPolicy }}{{ $_ := set $.container "imagePullPolicy" . }}{{ end }}
  {{- range $image.pullSecrets }}
    {{- $secrets := append ($.pod.spec.imagePullSecrets | default list) (dict "name" .) }}
    {{- $_ := set $.pod.spec "imagePullSecrets" $secrets }}
  {{- end }}
{{- end }}

{{- define "muster.applyFlags" }}
  {{- $fixed := list "data-dir" "webhook-address" "http-address" "webhook-url" "kubeconfig" "scheduler-config" }}
  {{- range $name, $value := .Values.flags }}
    {{- if has $name $fixed }}{{ fail (printf "flags.%s: the chart decides this flag" $name) }}{{ end }}
    {{- /* Helm reads numbers as floats, and would print a million as 1e+06. */}}
    {{- if kindIs "float64" $value }}{{ $value = int64 $value }}{{ end }}
    {{- $_ := set $.container "args" (append $.container.args (printf "--%s=%s" $name (join "," $value))) }}
  {{- end }}
{{- end }}

{{- define "muster.applyToPod" }}
  {{- $_ := unset .pod.spec "priorityClassName" }}
  {{- range $key, $value := pick .Values "priorityClassName" "nodeSelector" "tolerations" }}
    {{- if $value }}{{ $_ := set $.pod.spec $key $value }}{{ end }}
  {{- end }}
  {{- range $key, $value := .Values.affinity }}{{ $_ := set $.pod.spec.affinity $key $value }}{{ end }}
  {{- with .Values.podLabels }}{{ $_ := merge $.pod.metadata.labels . }}{{ end }}
  {{- with .Values.podAnnotations }}{{ $_ := merge $.pod.metadata (dict "annotations" (deepCopy .)) }}{{ end }}
{{- end }}

{{- define "muster.applyStorage" }}
  {{- $claim := first .set.spec.volumeClaimTemplates }}
  {{- if .Values.storage.persistent }}
    {{- $_ := set $claim.spec.resources.requests "storage" .Values.storage.size }}
    {{- with .Values.storage.className }}{{ $_ := set $claim.spec "storageClassName" . }}{{ end }}
  {{- else }}
    {{- $volume := dict "name" $claim.metadata.name "emptyDir" (dict "sizeLimit" .Values.storage.size) }}
    {{- $_ := set .pod.spec "volumes" (append (.pod.spec.volumes | default list) $volume) }}
    {{- $_ := unset .set.spec "volumeClaimTemplates" }}
  {{- end }}
{{- end }}

{{- define "muster.applySchedulerConfig" }}
  {{- with .Values.schedulerConfig }}
    {{- $volume := dict "name" "scheduler" "configMap" (dict "name" "muster-scheduler") }}
    {{- $mount := dict "name" "scheduler" "mountPath" "/etc/muster" "readOnly" true }}
    {{- $_ := set $.pod.spec "volumes" (append ($.pod.spec.volumes | default list) $volume) }}
    {{- $_ := set $.container "volumeMounts" (append $.container.volumeMounts $mount) }}
    {{- $_ := set $.container "args" (append $.container.args "--scheduler-config=/etc/muster/scheduler.yaml") }}
    {{- /* musterd reads the file once, so a change must restart it. */}}
    {{- $_ := merge $.pod.metadata (dict "annotations" (dict "checksum/scheduler" (toYaml . | sha256sum))) }}
  {{- end }}
{{- end }}
