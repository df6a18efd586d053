# Keys of argocd-cmd-params-cm after "applicationsetcontroller.", and the variables that Argo CD's
# own Deployment makes of them, after "ARGOCD_APPLICATIONSET_CONTROLLER_". enable.git.submodule is passed on too,
# as ARGOCD_GIT_MODULES_ENABLED.
allowed.scm.providers: ALLOWED_SCM_PROVIDERS
debug: DEBUG
dryrun: DRY_RUN
enable.leader.election: ENABLE_LEADER_ELECTION
enable.new.git.file.globbing: ENABLE_NEW_GIT_FILE_GLOBBING
enable.policy.override: ENABLE_POLICY_OVERRIDE
enable.progressive.syncs: ENABLE_PROGRESSIVE_SYNCS
enable.scm.providers: ENABLE_SCM_PROVIDERS
enable.tokenref.strict.mode: TOKENREF_STRICT_MODE
global.preserved.annotations: GLOBAL_PRESERVED_ANNOTATIONS
global.preserved.labels: GLOBAL_PRESERVED_LABELS
log.format: LOGFORMAT
log.level: LOGLEVEL
namespaces: NAMESPACES
policy: POLICY
requeue.after: REQUEUE_AFTER
scm.root.ca.path: SCM_ROOT_CA_PATH
status.max.resources.count: MAX_RESOURCES_STATUS_COUNT
