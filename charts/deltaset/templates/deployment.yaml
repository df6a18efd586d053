{{- $v := .Values }}
{{- $repository := required "image.repository is required. No image is published: build the Dockerfile, push it to your registry, and name it here (see docs/install.md)" $v.image.repository }}
{{- $webhookSecret := include "deltaset.webhookSecret" . }}
{{- range $stage := include "deltaset.stages" . | fromYamlArray }}

{{- /* Flags are given as variables, so that commands under `kubectl exec` have them too. */}}
{{- $flags := dict "namespace" $.Release.Namespace "listen" ":7000" "admin-listen" ":8080" }}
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
metadata:
  name: {{ $stage.name }}
  namespace: {{ $.Release.Namespace }}
  labels:
    {{- include "deltaset.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $stage.command }}
spec:
  replicas: {{ $stage.replicas }}
  strategy:
    {{- /* The embedded queue locks its directory, and its writer takes no Lease. */}}
    type: {{ ternary "Recreate" "RollingUpdate" (empty $v.nats.url) }}
  selector:
    matchLabels:
      {{- include "deltaset.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $stage.command }}
  template:
    metadata:
      labels:
        {{- include "deltaset.selector" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $stage.command }}
        {{- with $v.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- with $v.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      serviceAccountName: {{ $stage.name }}
      automountServiceAccountToken: {{ $stage.usesCluster }}
      {{- /* A Service's variables could be taken for flags. */}}
      enableServiceLinks: false
      securityContext: {{ toJson $v.podSecurityContext }}
      {{- range $field := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $v $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- if gt (int $stage.replicas) 1 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "deltaset.selector" $ | nindent 14 }}
              app.kubernetes.io/component: {{ $stage.command }}
      {{- end }}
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
            {{- with $v.extraEnv }}{{ toYaml . | nindent 12 }}{{ end }}
          ports:
            - {name: admin, containerPort: 8080}
            {{- if $stage.receives }}
            - {name: webhook, containerPort: 7000}
            {{- end }}
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
          {{- if eq $stage.command "receiver" }}
          {{- /* Go on answering until the Service has stopped sending here. */}}
          lifecycle:
            preStop:
              sleep: {seconds: 5}
          {{- end }}
          resources: {{ dig $stage.command "resources" $v.resources $v.AsMap | toJson }}
          securityContext: {{ toJson $v.securityContext }}
          volumeMounts:
            - {name: tls-certs, mountPath: /app/config/tls, readOnly: true}
            {{- if not $v.nats.url }}
            - {name: data, mountPath: /var/lib/deltaset}
            {{- end }}
            {{- range $name, $_ := $secrets }}
            - {name: {{ $name }}, mountPath: /etc/deltaset/{{ $name }}, readOnly: true}
            {{- end }}
            {{- with $v.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
        {{- /* Of the stages, a receiver has the fewest rights to share with a sidecar. */}}
        {{- if and $stage.receives ($v.web).proxy }}
        - {{ merge (deepCopy $v.web.proxy) (dict "name" "proxy") | toJson }}
        {{- end }}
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
        {{- with $v.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
{{- if and $v.podDisruptionBudget.enabled (gt (int $stage.replicas) 1) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $stage.name }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "deltaset.labels" $ | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "deltaset.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $stage.command }}
{{- end }}
{{- end }}
