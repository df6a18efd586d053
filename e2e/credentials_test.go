package e2e

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/source/github/fakegithub"
	"github.com/deltaset/deltaset/internal/testing/proctest"
)

func (s *installation) serveAsApp(flags ...string) *proctest.Process {
	key := filepath.Join(s.TempDir(), "key.pem")
	require.NoError(s, os.WriteFile(key, s.github.AppKey(), 0o600))
	process := s.serve(append(flags, fmt.Sprint("--github-app-id=", fakegithub.AppID), "--github-app-key-file", key, "--github-api-url", s.github.API())...)
	s.github.SetHook(process.WebhookURL(s), webhookSecret)
	return process
}

func TestMissedDeliveriesAreRedelivered(t *testing.T) {
	s := newInstallation(t)
	s.applySet("previews", s.pullGenerator("shop", ""), "shop-{{.number}}", "{{.head_sha}}")
	s.serveAsApp("--redelivery-interval=1s")
	s.waitCondition("previews", argo.ResourcesUpToDate, "")

	missed := s.pushPull("shop", 1)
	delivery := missed[len(missed)-1]
	s.github.Miss(delivery)
	s.waitApps("shop-1")
	s.requireStored([]string{delivery.ID})
}

func TestSuspendedInstallationDeletesNothing(t *testing.T) {
	s := newInstallation(t)
	s.applySet("services", s.repoGenerator(""), "{{.repository}}", "{{.sha}}")
	s.serveAsApp()
	s.waitApps("cart", "shop")

	s.deliver(s.github.Suspend())
	s.waitCondition("services", argo.ErrorOccurred, "")
	s.addRepo("acme/blog")
	s.deliver(s.github.Unsuspend())
	s.waitApps("blog", "cart", "shop")

	s.github.RevokeTokens()
	s.deliver(s.addRepo("acme/wiki"))
	s.waitApps("blog", "cart", "shop", "wiki")
	require.Zero(t, s.counts().Deletions)
}

func TestWebhookSecretRotation(t *testing.T) {
	s := newInstallation(t)
	url := s.serve().WebhookURL(t)
	delivery := s.pushPull("shop", 1)[0]
	waitAnswers := func(want map[string]int) {
		t.Helper()
		proctest.Eventually(t, func(c assert.TestingT) {
			for secret, wantStatus := range want {
				status, _ := delivery.Post(t.Context(), url, secret)
				assert.Equal(c, wantStatus, status, "signed with %q", secret)
			}
		})
	}
	waitAnswers(map[string]int{webhookSecret: http.StatusAccepted, "next": http.StatusUnauthorized, "": http.StatusUnauthorized})
	s.putSecret(s.namespace, argo.MainSecret, "webhook.github.secret.previous", webhookSecret)
	s.putSecret(s.namespace, argo.MainSecret, "webhook.github.secret", "next")
	waitAnswers(map[string]int{webhookSecret: http.StatusAccepted, "next": http.StatusAccepted})
	s.putSecret(s.namespace, argo.MainSecret, "webhook.github.secret.previous", "")
	waitAnswers(map[string]int{webhookSecret: http.StatusUnauthorized, "next": http.StatusAccepted})
}

func TestSecretsAreNeverShownOrStored(t *testing.T) {
	s := newInstallation(t)
	const wrongToken = "a-token-that-github-refuses"
	s.putSecret(s.namespace, "github", "wrong", wrongToken)
	s.kube.Apply(t, s.namespace, fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: fleet, labels: {%s: repository}},
		stringData: {url: "%s/ops/fleet.git", username: git, password: %s}}`, argo.SecretTypeLabel, s.github.URL(), fakegithub.Token))
	s.applyPreviews()
	s.applyFleet()
	s.applySet("by-app", s.repoGenerator(""), "{{.repository}}", "{{.sha}}")
	s.applySet("refused", s.repoGenerator("tokenRef: {secretName: github, key: wrong}"), "refused-{{.repository}}", "{{.sha}}")
	process := s.serveAsApp("--loglevel=debug")
	s.deliver(s.pushPull("shop", 1))
	s.waitApps("base", "cart", "shop", "shop-1")
	s.waitCondition("refused", argo.ErrorOccurred, "401")
	s.github.Fail(map[string]int{".": http.StatusInternalServerError})
	s.deliver(s.pushPull("shop", 1))
	s.deliver(s.pushFiles("version: v1", "base"))
	s.waitCondition("previews", argo.ErrorOccurred, "500")
	s.waitCondition("fleet", argo.ErrorOccurred, "500")

	places := map[string]string{"the metrics": process.Metrics(t).String()}
	process.Stop(t)
	places["the log"] = process.Log()
	for name := range s.sets {
		places["the status of "+name] = fmt.Sprint(s.kube.Get(t, s.namespace, argo.KindSet, name).Object["status"])
	}
	require.NoError(t, filepath.WalkDir(s.queue[1], func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		places["the data directory"] += string(data)
		return err
	}))
	require.Contains(t, places["the data directory"], "shop-1", "the streams can be searched as text")

	secrets := map[string]bool{webhookSecret: true, wrongToken: true, fakegithub.Token: true, strings.Split(string(s.github.AppKey()), "\n")[2]: true}
	for _, request := range s.github.Requests() {
		if _, credential, given := strings.Cut(request.Authorization, " "); given {
			secrets[credential] = true
		}
	}
	for place, text := range places {
		for secret := range secrets {
			require.False(t, strings.Contains(text, secret), "%s shows %s", place, secret)
		}
	}
}
