package argo

// Names that Argo CD defines.
const (
	Group           = "argoproj.io"
	APIVersion      = Group + "/v1alpha1"
	KindApplication = "Application"
	KindSet         = "ApplicationSet"
	KindProject     = "AppProject"

	ResourcesFinalizer = "resources-finalizer.argocd.argoproj.io"
	RefreshAnnotation  = "argocd.argoproj.io/application-set-refresh"
	// RefreshApplicationAnnotation has the application controller compare an Application with the latest commit.
	RefreshApplicationAnnotation = "argocd.argoproj.io/refresh"
	SecretTypeLabel              = "argocd.argoproj.io/secret-type"

	// MainSecret holds the webhook secret and whatever a bare "$key" refers to.
	MainSecret = "argocd-secret"
)

// Annotations that deltaset adds.
const (
	PausedAnnotation       = "deltaset.io/paused"
	ApprovedAnnotation     = "deltaset.io/approved"
	PullRequestsAnnotation = "deltaset.io/pull-requests"
	ReportAnnotation       = "deltaset.io/report"
	TargetAnnotation       = "deltaset.io/target"
	URLAnnotation          = "deltaset.io/url"
	ProtectedAnnotation    = "deltaset.io/protected"
	BrakeAnnotation        = "deltaset.io/brake"
	TakesFromAnnotation    = "deltaset.io/takes-from"
)

// Types of a set's conditions. The last five are deltaset's.
const (
	ErrorOccurred       = "ErrorOccurred"
	ParametersGenerated = "ParametersGenerated"
	ResourcesUpToDate   = "ResourcesUpToDate"
	RolloutProgressing  = "RolloutProgressing"
	DeletionsHeld       = "DeletionsHeld"
	HeldApplications    = "HeldApplications"
	RecentDeletions     = "RecentDeletions"
	Paused              = "Paused"
	Warning             = "Warning"
)

// Reasons of the ErrorOccurred condition.
const (
	GenerationError = "ApplicationGenerationFromParamsError"
	RenderError     = "RenderTemplateParamsError"
	ValidationError = "ApplicationValidationError"
	CreateError     = "CreateApplicationError"
	UpdateError     = "UpdateApplicationError"
	DeleteError     = "DeleteApplicationError"
)
