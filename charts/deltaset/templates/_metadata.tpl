{{/* The name of the installation. An umbrella's alias changes .Chart.Name, so that is not used. */}}
{{- define "deltaset.name" -}}
{{- $base := .Values.nameOverride | default "deltaset" }}
{{- $usual := ternary .Release.Name (print .Release.Name "-" $base) (contains $base .Release.Name) }}
{{- .Values.fullnameOverride | default ($usual | trunc 54 | trimSuffix "-") }}
{{- end }}

{{/* The name, short enough to take a suffix. */}}
{{- define "deltaset.prefix" -}}
{{ include "deltaset.name" . | trunc 54 | trimSuffix "-" }}
{{- end }}

{{- define "deltaset.namespace" -}}
{{ .Values.namespaceOverride | default .Release.Namespace }}
{{- end }}

{{/* No value changes this: a selector is immutable, and `deltaset status` finds the pods by it. */}}
{{- define "deltaset.selector" -}}
app.kubernetes.io/name: deltaset
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Merges a list of maps, of which the last wins, into one whose values are text. */}}
{{- define "deltaset.text" -}}
{{- $merged := dict }}
{{- range . }}
  {{- range $key, $value := . }}
    {{- if not (kindIs "string" $value) }}
      {{- $value = toJson $value }}
      {{- if not (regexMatch `^(true|false|-?\d{1,15})$` $value) }}
        {{- fail (printf "the value of %s was read as the number %s, which may have lost digits; put it in quotes" $key $value) }}
      {{- end }}
    {{- end }}
    {{- $_ := set $merged $key $value }}
  {{- end }}
{{- end }}
{{- toYaml $merged }}
{{- end }}

{{/*
The metadata of an object, from "root" and "name". These are optional: "component"; "of", a value with labels and
annotations; and "namespace", which is "" for an object of the whole cluster.
*/}}
{{- define "deltaset.metadata" -}}
{{- $v := .root.Values }}
{{- $own := include "deltaset.selector" .root | fromYaml }}
{{- $_ := set $own "app.kubernetes.io/managed-by" .root.Release.Service }}
{{- $_ := set $own "helm.sh/chart" (print .root.Chart.Name "-" .root.Chart.Version | replace "+" "_" | trunc 63 | trimAll "-_.") }}
{{- with .component }}{{ $_ := set $own "app.kubernetes.io/component" . }}{{ end -}}
metadata:
  name: {{ quote .name }}
  {{- with ternary .namespace (include "deltaset.namespace" .root) (hasKey . "namespace") }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "deltaset.text" (list $own ($v.global).additionalLabels $v.commonLabels (.of).labels) | nindent 4 }}
  {{- if or $v.commonAnnotations (.of).annotations }}
  annotations: {{- include "deltaset.text" (list $v.commonAnnotations (.of).annotations) | nindent 4 }}
  {{- end }}
{{- end }}
