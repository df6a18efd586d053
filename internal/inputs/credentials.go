package inputs

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/deltaset/deltaset/internal/argo"
)

var (
	// kubectl, kapp, Rancher and others keep a copy of the object, some of them compressed, in an annotation.
	copyKey = regexp.MustCompile(`(?i)last-?applied|[/.-](applied|original)(-diff.*)?$`)
	// These change with the credentials or by themselves, and a hash lets a guess be checked.
	unstableKey = regexp.MustCompile(`(?i)hash$|checksum|^argocd\.argoproj\.io/refresh$`)
	// A label or an annotation that is named like a credential.
	credentialKey = regexp.MustCompile(`(?i)(token|passw(or)?d|(api|access|private|secret)[_-]?key|client[_-]?secret)$`)
	// A copy of a Secret or of its config, a private key, or a URL with a login.
	credentialText = regexp.MustCompile(`(?i)\bkind\W+Secret\b|\b(bearerToken|keyData|stringData)\b|PRIVATE KEY-----|` +
		`https?://[^/\s@]+@|://[^/\s@]*:[^/\s@]+@`)
	// The fields of a cluster's config that hold a credential, the variables of its exec provider among them.
	credentialField = regexp.MustCompile(`(?i)token|passw|secret|key`)

	loginAndQuery = regexp.MustCompile(`^(\w+://)?(?:.*@)?([^?#]*).*`)
)

// mayBeCredential judges a label or an annotation.
func mayBeCredential(key, value string) bool {
	return copyKey.MatchString(key) || credentialKey.MatchString(key) || credentialText.MatchString(value)
}

// redactedCluster is clusterOf, less whatever may hold a credential or changes by itself.
func redactedCluster(secret *Data) argo.Cluster {
	cluster := clusterOf(secret)
	cluster.Server = loginAndQuery.ReplaceAllString(cluster.Server, "$1$2")
	if strings.Contains(cluster.Name, "://") { // a cluster is often named after its server
		cluster.Name = loginAndQuery.ReplaceAllString(cluster.Name, "$1$2")
	}
	credentials := credentialsOf(secret)
	omits := func(key, value string) bool {
		holds := func(credential string) bool { return strings.Contains(value, credential) }
		isSafe := !mayBeCredential(key, value) && !unstableKey.MatchString(key) && !slices.ContainsFunc(credentials, holds)
		if key == argo.SecretTypeLabel || isSafe {
			return false
		}
		cluster.Omitted = append(cluster.Omitted, key)
		return true
	}
	for _, entries := range []*map[string]string{&cluster.Labels, &cluster.Annotations} {
		*entries = maps.Clone(*entries)
		maps.DeleteFunc(*entries, omits)
		if len(*entries) == 0 {
			*entries = nil // as it is when read from the file
		}
	}
	slices.Sort(cluster.Omitted)
	return cluster
}

// credentialsOf returns the texts that must not leave a cluster Secret, each also in base64.
func credentialsOf(secret *Data) (texts []string) {
	var visit func(field string, value any)
	visit = func(field string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for field, inner := range value {
				visit(field, inner)
			}
		case []any: // arguments, as in --token TEXT or --token=TEXT
			for _, argument := range value {
				text, _ := argument.(string)
				if flag, given, _ := strings.Cut(text, "="); strings.HasPrefix(flag, "-") {
					field, text = flag, given
				}
				visit(field, text)
			}
		case string:
			if len(value) > len("false") && credentialField.MatchString(field) { // KEYRING=false is no credential
				texts = append(texts, value)
			}
		}
	}
	for key, value := range secret.Values {
		visit(key, value)
	}
	var config map[string]any
	_ = json.Unmarshal([]byte(secret.Values["config"]), &config) // one that is no JSON still counts as a whole
	visit("", config)
	if whole := strings.TrimSpace(secret.Values["config"]); whole != "" && whole != "{}" {
		texts = append(texts, whole, secret.Values["config"])
	}
	for _, text := range texts {
		texts = append(texts, base64.StdEncoding.EncodeToString([]byte(text)))
	}
	return texts
}
