{{- /* This makes no object. It refuses the values that the schema allows and that would have no effect. */}}
{{- $v := .Values }}
{{- range $group, $cures := .Files.Get "files/other-charts.yaml" | fromYaml }}
  {{- range $path, $cure := $cures }}
    {{- $value := $v.AsMap }}
    {{- range splitList "." $path }}{{ $value = index ($value | default dict) . }}{{ end }}
    {{- $isGiven := not (kindIs "invalid" $value) }}
    {{- if kindIs "map" $value }}{{ $value = dig "enabled" $value $value }}{{ end }}
    {{- if or $value (and $isGiven (eq $group "different")) }}
      {{- fail (printf "this chart does not take %s: %s" $path $cure) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- $replicas := values (pick $v.AsMap "replicaCount" "replicas") }}
{{- if gt (len $replicas) 1 }}
  {{- fail "replicaCount and replicas are the same value; remove one" }}
{{- end }}
{{- if $v.nats.url }}
  {{- if $replicas }}
    {{- fail "replicaCount and replicas are for the single pod; with nats.url, set receiver.replicas, worker.replicas and writer.replicas" }}
  {{- end }}
{{- else }}
  {{- if gt (int (first $replicas)) 1 }}
    {{- fail "replicaCount or replicas is above 1, but the embedded queue serves one pod; set nats.url, and then the replicas of receiver, worker and writer" }}
  {{- end }}
  {{- if and $v.deploymentStrategy (ne (toJson $v.deploymentStrategy) `{"type":"Recreate"}`) }}
    {{- fail "deploymentStrategy must be Recreate, since the embedded queue serves one pod at a time; remove it, or set nats.url" }}
  {{- end }}
  {{- if omit $v.podDisruptionBudget "enabled" }}
    {{- fail "podDisruptionBudget is for stages with several replicas; leave just `enabled` in it, or set nats.url" }}
  {{- end }}
  {{- range list "receiver" "worker" "writer" }}
    {{- if dig . "serviceAccount" "name" "" $v.AsMap }}
      {{- fail (printf "%s.serviceAccount.name applies only with nats.url; use serviceAccount.name" .) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- if and (hasKey $v.podDisruptionBudget "minAvailable") (hasKey $v.podDisruptionBudget "maxUnavailable") }}
  {{- fail "podDisruptionBudget has both minAvailable and maxUnavailable; remove one" }}
{{- end }}
{{- range list $v.commonLabels ($v.global).additionalLabels }}
  {{- if ne (dig "app.kubernetes.io/managed-by" $.Release.Service (. | default dict) | toString) $.Release.Service }}
    {{- fail "Helm sets the label app.kubernetes.io/managed-by itself; remove it from commonLabels and global.additionalLabels" }}
  {{- end }}
{{- end }}
