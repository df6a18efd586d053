{{- /* The served namespaces as a condition in CEL. It reads a pattern as deltaset does. */}}
{{- define "deltaset.servesRequest" }}
{{- $conditions := list }}
{{- range $pattern := include "deltaset.served" . | fromJsonArray }}
  {{- $regex := $pattern | trimPrefix "/" | trimSuffix "/" }}
  {{- if not (regexMatch "^/.+/$" $pattern) }}
    {{- $regex = regexReplaceAll `\\([a-z0-9-])` $pattern "${1}" | regexQuoteMeta }}
    {{- $regex = $regex | replace `\*` ".*" | replace `\?` "." | replace `\[\^` "[^" | replace `\[` "[" | replace `\]` "]" | printf "^%s$" }}
  {{- end }}
  {{- /* With an empty alternative, every valid expression matches. */}}
  {{- if not (regexMatch (print "|" $regex) "") }}
    {{- fail (printf "%s in applicationSetNamespaces or onlyNamespaces is no valid glob or /regular expression/ (RE2); correct it" $pattern) }}
  {{- end }}
  {{- $conditions = append $conditions (printf "request.namespace.matches(%q)" $regex) }}
{{- end }}
{{- join " || " $conditions }}
{{- end }}

{{- if include "deltaset.hasAdmissionPolicy" . }}
{{- /* A namespace has no dot in its name, so no two installations share this one. */}}
{{- $name := print (include "deltaset.name" .) "." (include "deltaset.namespace" .) }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "deltaset.metadata" (dict "root" . "name" $name "namespace" "") }}
spec:
  failurePolicy: Fail
  matchConstraints:
    {{- /* The deletion of a collection is judged set by set, with no name in the request. */}}
    resourceRules:
      - {apiGroups: [argoproj.io], apiVersions: ["*"], resources: [applicationsets], operations: [DELETE]}
  matchConditions:
    - name: served
      expression: {{ include "deltaset.servesRequest" . | quote }}
  variables:
    {{- /* A misspelt value counts, as it does for the writer. */}}
    - name: safeguards
      expression: >-
        ['deltaset.io/protected', 'deltaset.io/paused'].filter(key,
        !(oldObject.metadata.?annotations[?key].orValue('') in ['', 'false']))
    - name: finalizers
      expression: oldObject.metadata.?finalizers.orValue([])
    {{- /* A set that never had an Application has no count. Until it is up to date, neither has one that has some. */}}
    - name: knownEmpty
      expression: >-
        oldObject.?status.?resourcesCount.orValue(0) == 0
        && size(oldObject.?status.?resources.orValue([])) == 0
        && (oldObject.?status.?resourcesCount.hasValue()
        || oldObject.?status.?conditions.orValue([]).exists(c, c.type == 'ResourcesUpToDate' && c.status == 'True'))
    {{- /* In the API server's order of precedence. */}}
    - name: orphans
      expression: >-
        has(request.options.orphanDependents) ? request.options.orphanDependents == true
        : has(request.options.propagationPolicy) ? request.options.propagationPolicy == 'Orphan'
        : 'orphan' in variables.finalizers
    {{- /* While a set waits to orphan its Applications, a second request could still change the cascade. */}}
    - name: alreadyDecided
      expression: has(oldObject.metadata.deletionTimestamp) && !('orphan' in variables.finalizers)
  validations:
    - expression: >-
        size(variables.safeguards) == 0 || variables.knownEmpty || variables.orphans || variables.alreadyDecided
        || has(namespaceObject.metadata.deletionTimestamp)
      reason: Forbidden
      messageExpression: >-
        'the set ' + oldObject.metadata.name + ' has ' + variables.safeguards.join(' and ')
        + ', and its status does not show it to be empty; deleting it would delete its Applications.'
        + ' To rename it, add the new set with the annotation deltaset.io/takes-from: ' + oldObject.metadata.name
        + ', and delete this one once they have moved (a paused set gives none up).'
        + ' To keep them without a set, delete with --cascade=orphan.'
        + ' To delete them too, first remove ' + variables.safeguards.join(' and ')
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
{{ include "deltaset.metadata" (dict "root" . "name" $name "namespace" "") }}
spec:
  policyName: {{ quote $name }}
  validationActions: [Deny]
{{- end }}
