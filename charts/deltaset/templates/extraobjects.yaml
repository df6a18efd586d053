{{- /* Refuses a template that is meant for something else, such as a set's {{.path}}, of which Helm would make nothing. */}}
{{- define "deltaset.refuseForeignTemplate" }}
{{- $literal := "`[^`]*`|\"(?:[^\"\\\\]|\\\\.)*\"" }}
{{- $blocks := list }}
{{- range $action := regexFindAll (print `\{\{(?:` $literal "|[^`\"])*?" `\}\}`) .text -1 }}
  {{- $code := regexReplaceAll $literal $action `""` | trimAll "{}- \n" }}
  {{- $fields := regexReplaceAll `\.(Values|Release|Chart|Capabilities|Files|Template|Subcharts)\b|(?s)^/\*.*` $code "x" }}
  {{- /* Within Helm's own range, with or define, the dot can have any field. */}}
  {{- $isField := and (empty (without $blocks "if")) (regexMatch `(^|[\s(|])\.[a-zA-Z_]|\bindex\s+\.\s` $fields) }}
  {{- $isName := and (regexMatch `^[a-zA-Z][\w.\[\]/-]*$` $code) (not (has $code (list "else" "end" "break" "continue" "now" "uuidv4"))) }}
  {{- if or $isField $isName }}
    {{- fail (printf "extraObjects[%v] has %s, which Helm cannot fill in; move the object to rawObjects, or write {{`%[2]s`}}" $.key $action) }}
  {{- end }}
  {{- with regexFind `^(if|range|with|define|block)\b` $code }}{{ $blocks = append $blocks . }}{{ end }}
  {{- if eq $code "end" }}{{ $blocks = initial $blocks }}{{ end }}
{{- end }}
{{- end }}

{{- range $key, $object := .Values.extraObjects }}
{{- $text := ternary $object (toYaml $object) (kindIs "string" $object) }}
{{- include "deltaset.refuseForeignTemplate" (dict "key" $key "text" $text) }}
---
{{ tpl $text $ }}
{{- end }}
{{- range .Values.rawObjects }}
---
{{ ternary . (toYaml .) (kindIs "string" .) }}
{{- end }}
