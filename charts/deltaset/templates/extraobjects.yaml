{{- /* Refuses a template that is meant for something else, such as a set's {{.path}}, of which Helm would make nothing. */}}
{{- define "deltaset.refuseForeignTemplate" }}
{{- $literal := "`[^`]*`|\"(?:[^\"\\\\]|\\\\.)*\"" }}
{{- /* Within Helm's own range or with, the dot can have any field. */}}
{{- $dotMoves := regexMatch `\{\{-?\s*(range|with)\b[^}]*\.(Values|Release|Chart|Capabilities|Files)\b` .text }}
{{- range $action := regexFindAll (print `\{\{(?:` $literal "|[^`\"])*?" `\}\}`) .text -1 }}
  {{- $code := regexReplaceAll $literal $action `""` | trimAll "{}- \n" }}
  {{- $isField := and (not $dotMoves) (not (hasPrefix "/*" $code)) (regexMatch `(^|[\s(|])\.[a-z]|\bindex\s+\.\s` $code) }}
  {{- $isName := and (regexMatch `^[a-zA-Z][\w.\[\]/-]*$` $code) (not (has $code (list "else" "end" "break" "continue" "now" "uuidv4"))) }}
  {{- if or $isField $isName }}
    {{- fail (printf "extraObjects[%v] has %s, which Helm cannot fill in; move the object to rawObjects, or write {{`%[2]s`}}" $.key $action) }}
  {{- end }}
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
