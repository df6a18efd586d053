{{- $v := .Values }}
{{- $repository := required "image.repository is required. No image is published: build the Dockerfile, push it to your registry, and name it here (see docs/install.md)" $v.image.repository }}
{{- $webhookSecret := include "deltaset.webhookSecret" . }}
{{- $global := $v.global | default dict }}
{{- $deployment := dict
  "labels" (include "deltaset.text" (list $global.deploymentLabels $v.deploymentLabels) | fromYaml)
  "annotations" (include "deltaset.text" (list $global.deploymentAnnotations $v.deploymentAnnotations) | fromYaml) }}
{{- /* Many an umbrella has a global.env of another kind, such as "prod". */}}
{{- $env := concat (ternary $global.env list (kindIs "slice" $global.env)) ($v.extraEnv | default list) }}
{{- $volumes := concat ($global.extraVolumes | default list) ($v.extraVolumes | default list) ($v.volumes | default list) }}
{{- $mounts := concat ($global.extraVolumeMounts | default list) ($v.extraVolumeMounts | default list) ($v.volumeMounts | default list) }}
{{- $automounts := dig "automountServiceAccountToken" true $v.AsMap }}
{{- if not (or $automounts (regexMatch `/var/run/secrets/kubernetes\.io/serviceaccount|"KUBECONFIG"` (toJson (list $mounts $env)))) }}
  {{- fail "automountServiceAccountToken is false, but deltaset needs the API server; mount a token at /var/run/secrets/kubernetes.io/serviceaccount with extraVolumes and extraVolumeMounts" }}
{{- end }}
{{- range $stage := include "deltaset.stages" . | fromYamlArray }}
{{- $for := dict "root" $ "stage" $stage }}

{{- /* Flags are given as variables, so that commands under `kubectl exec` have them too. */}}
{{- $flags := dict "namespace" (include "deltaset.namespace" $) "listen" ":7000" "admin-listen" ":8080" }}
{{- $_ := merge $flags (dict "dry-run" (ternary "true" "" $v.dryRun) "applicationset-namespaces" $v.applicationSetNamespaces "only-namespaces" $v.onlyNamespaces) }}
{{- /* Volumes by name, each mounted under /etc/deltaset. */}}
{{- $secrets := dict }}
{{- if $v.nats.url }}
  {{- $_ := merge $flags (dict "nats-url" $v.nats.url "nats-replicas" $v.nats.replicas "shards" $v.worker.shards) }}
  {{- with $v.nats.credentials.existingSecret }}
    {{- $_ := set $secrets "nats-credentials" (dict "name" . "keys" (list $v.nats.credentials.key)) }}
    {{- $_ := set $flags "nats-credentials-file" (print "/etc/deltaset/nats-credentials/" $v.nats.credentials.key) }}
  {{- end }}
  {{- with $v.nats.tls.existingSecret }}
    {{- $keys := list "ca.crt" }}
    {{- $_ := set $flags "nats-ca-file" "/etc/deltaset/nats-tls/ca.crt" }}
    {{- if $v.nats.tls.clientCertificate }}
      {{- $keys = list "ca.crt" "tls.crt" "tls.key" }}
      {{- $_ := merge $flags (dict "nats-cert-file" "/etc/deltaset/nats-tls/tls.crt" "nats-key-file" "/etc/deltaset/nats-tls/tls.key") }}
    {{- end }}
    {{- $_ := set $secrets "nats-tls" (dict "name" . "keys" $keys) }}
  {{- end }}
{{- else }}
  {{- $_ := set $flags "data-dir" "/var/lib/deltaset" }}
{{- end }}
{{- if $webhookSecret }}
  {{- /* Only a receiver gets the files; the flag tells doctor, in any pod, not to look in argocd-secret. */}}
  {{- $_ := set $flags "webhook-secret-file" (list "/etc/deltaset/webhook/webhookSecret" "/etc/deltaset/webhook/webhookSecretPrevious") }}
  {{- if $stage.receives }}
    {{- $_ := set $flags "other-forge-secrets" (ternary "true" "" $stage.usesCluster) }}
    {{- $_ := set $secrets "webhook" (dict "name" $webhookSecret "keys" (list "webhookSecret" "webhookSecretPrevious") "optional" true) }}
  {{- end }}
{{- end }}
{{- if $stage.receives }}
  {{- $_ := set $flags "web-hosts" (($v.web).hosts | default list) }}
  {{- $_ := set $flags "forward-url" $v.webhook.forward.url }}
  {{- with $v.webhook.forward.caSecret }}
    {{- $_ := set $secrets "forward" (dict "name" . "keys" (list $v.webhook.forward.caKey)) }}
    {{- $_ := set $flags "forward-ca-file" (print "/etc/deltaset/forward/" $v.webhook.forward.caKey) }}
  {{- end }}
{{- end }}
{{- $app := ternary $v.githubApp.existingSecret "" (not (empty $stage.evaluates)) }}
{{- if $app }}
  {{- $_ := set $secrets "github-app" (dict "name" $app "keys" (list "githubAppPrivateKey")) }}
  {{- $_ := set $flags "github-app-key-file" "/etc/deltaset/github-app/githubAppPrivateKey" }}
{{- end }}
{{- range $flag, $value := $v.settings }}
  {{- $_ := set $flags $flag $value }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "deltaset.metadata" (dict "root" $ "name" $stage.name "component" $stage.command "of" $deployment) }}
spec:
  replicas: {{ $stage.replicas }}
  {{- $revisions := dig "revisionHistoryLimit" $global.revisionHistoryLimit $v.AsMap }}
  {{- if not (kindIs "invalid" $revisions) }}
  revisionHistoryLimit: {{ toJson $revisions }}
  {{- end }}
  {{- /* The embedded queue locks its directory, and its writer takes no Lease. */}}
  strategy: {{ $v.deploymentStrategy | default (dict "type" (ternary "Recreate" "RollingUpdate" (empty $v.nats.url))) | toJson }}
  selector:
    matchLabels: {{- include "deltaset.stageSelector" $for | nindent 6 }}
  template:
    metadata: {{- include "deltaset.podMetadata" $for | nindent 6 }}
    spec:
      serviceAccountName: {{ quote $stage.serviceAccount }}
      automountServiceAccountToken: {{ and $automounts $stage.usesCluster }}
      {{- /* A Service's variables could be taken for flags. */}}
      enableServiceLinks: false
      securityContext: {{ toJson $v.podSecurityContext }}
      {{- with include "deltaset.podFields" $for | trim }}{{ nindent 6 . }}{{ end }}
      containers:
        - name: deltaset
          image: {{ print $repository ":" ($v.image.tag | default $.Chart.AppVersion) | quote }}
          imagePullPolicy: {{ $v.image.pullPolicy }}
          args: [{{ $stage.command }}]
          env:
            {{- range $flag, $value := $flags }}
            {{- if kindIs "slice" $value }}
              {{- $value = join "," $value }}
            {{- else if not (kindIs "string" $value) }}
              {{- $value = toJson $value }}
            {{- end }}
            {{- if $value }}
            - name: DELTASET_{{ $flag | upper | replace "-" "_" }}
              value: {{ quote $value }}
            {{- end }}
            {{- end }}
            {{- if $app }}
            - name: DELTASET_GITHUB_APP_ID
              valueFrom:
                secretKeyRef: {name: {{ quote $app }}, key: githubAppID}
            {{- if not (hasKey $flags "github-api-url") }}
            - name: DELTASET_GITHUB_API_URL
              valueFrom:
                secretKeyRef: {name: {{ quote $app }}, key: githubAppEnterpriseBaseUrl, optional: true}
            {{- end }}
            {{- end }}
            {{- if and $stage.evaluates $v.githubToken.existingSecret }}
            - name: GITHUB_TOKEN
              valueFrom:
                secretKeyRef: {name: {{ quote $v.githubToken.existingSecret }}, key: {{ quote $v.githubToken.key }}}
            {{- end }}
            {{- range $key, $variable := $.Files.Get "files/argocd-parameters.yaml" | fromYaml }}
            - name: ARGOCD_APPLICATIONSET_CONTROLLER_{{ $variable }}
              valueFrom:
                configMapKeyRef: {name: argocd-cmd-params-cm, key: applicationsetcontroller.{{ $key }}, optional: true}
            {{- end }}
            - name: ARGOCD_GIT_MODULES_ENABLED
              valueFrom:
                configMapKeyRef: {name: argocd-cmd-params-cm, key: applicationsetcontroller.enable.git.submodule, optional: true}
            - name: GOMEMLIMIT
              valueFrom:
                resourceFieldRef: {resource: limits.memory, divisor: "1"}
            {{- with $env }}{{ toYaml . | nindent 12 }}{{ end }}
          {{- with concat ($v.extraEnvFrom | default list) ($v.envFrom | default list) }}
          envFrom: {{ toJson . }}
          {{- end }}
          ports:
            - {name: admin, containerPort: 8080}
            {{- if $stage.receives }}
            - {name: webhook, containerPort: 7000}
            {{- end }}
          {{- include "deltaset.probes" $ | trim | nindent 10 }}
          {{- if eq $stage.command "receiver" }}
          {{- /* Go on answering until the Service has stopped sending here. */}}
          lifecycle:
            preStop:
              sleep: {seconds: 5}
          {{- end }}
          resources: {{ dig $stage.command "resources" $v.resources $v.AsMap | toJson }}
          securityContext: {{ mergeOverwrite (deepCopy ($v.securityContext | default dict)) ($v.containerSecurityContext | default dict) | toJson }}
          volumeMounts:
            - {name: tls-certs, mountPath: /app/config/tls, readOnly: true}
            {{- if not $v.nats.url }}
            - {name: data, mountPath: /var/lib/deltaset}
            {{- end }}
            {{- range $name, $_ := $secrets }}
            - {name: {{ $name }}, mountPath: /etc/deltaset/{{ $name }}, readOnly: true}
            {{- end }}
            {{- with $mounts }}{{ toYaml . | nindent 12 }}{{ end }}
        {{- /* Of the stages, a receiver has the fewest rights to share with a sidecar. */}}
        {{- if and $stage.receives ($v.web).proxy }}
        - {{ merge (deepCopy $v.web.proxy) (dict "name" "proxy") | toJson }}
        {{- end }}
        {{- with $v.extraContainers }}{{ tpl (toYaml .) $ | nindent 8 }}{{ end }}
      volumes:
        {{- /* applicationsetcontroller.scm.root.ca.path usually points into this. */}}
        - name: tls-certs
          configMap: {name: argocd-tls-certs-cm, optional: true}
        {{- if not $v.nats.url }}
        - name: data
          {{- if $v.persistence.enabled }}
          persistentVolumeClaim: {claimName: {{ $v.persistence.existingClaim | default $stage.name | quote }}}
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- end }}
        {{- range $name, $secret := $secrets }}
        - name: {{ $name }}
          secret:
            secretName: {{ quote $secret.name }}
            optional: {{ $secret.optional | default false }}
            items:
              {{- range $secret.keys }}
              - {key: {{ quote . }}, path: {{ quote . }}}
              {{- end }}
        {{- end }}
        {{- with $volumes }}{{ toYaml . | nindent 8 }}{{ end }}
{{- if and $v.podDisruptionBudget.enabled (gt (int $stage.replicas) 1) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "deltaset.metadata" (dict "root" $ "name" $stage.name "of" $v.podDisruptionBudget) }}
spec:
  {{- pick $v.podDisruptionBudget "minAvailable" "maxUnavailable" | default (dict "maxUnavailable" 1) | toYaml | nindent 2 }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "deltaset.stageSelector" $for | nindent 6 }}
{{- end }}
{{- end }}
