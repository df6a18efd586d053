package git

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/golang-jwt/jwt/v4"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/inputs"
	"github.com/deltaset/deltaset/internal/testing/gittest"
)

// isKnownIdentity stands in for the checks of Google's and Microsoft's token endpoints.
func isKnownIdentity(request *http.Request, key *rsa.PublicKey) bool {
	form := request.PostFormValue
	if request.URL.Path == "/google" {
		claims := jwt.MapClaims{}
		_, err := jwt.ParseWithClaims(form("assertion"), claims, func(*jwt.Token) (any, error) { return key, nil })
		return err == nil && claims["iss"] == "reader@example.com" && claims["scope"] == "https://www.googleapis.com/auth/cloud-platform"
	}
	isPod := form("client_assertion") == "of the pod" && form("client_assertion_type") == "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
	return request.URL.Path == "/acme/oauth2/v2.0/token" && form("grant_type") == "client_credentials" && form("client_id") == "reader" &&
		form("scope") == "499b84ac-1321-427f-aa17-267ca6975798/.default" && (isPod || form("client_secret") == "s3cret")
}

func TestCloudIdentities(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	var signIns atomic.Int32
	tokens := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		signIns.Add(1)
		w.Header().Set("Content-Type", "application/json")
		answer := `{"access_token": "granted", "token_type": "Bearer", "expires_in": 3600}`
		if !isKnownIdentity(request, &key.PublicKey) {
			w.WriteHeader(http.StatusUnauthorized)
			answer = fmt.Sprintf(`{"error": "invalid_client", "error_description": %q}`, request.PostForm.Encode())
		}
		_, _ = w.Write([]byte(answer))
	}))
	defer tokens.Close()
	repo := gittest.NewServer(t).NewRepo("fleet")
	repo.Demand("granted")
	commit := repo.Commit(nil)

	assertionFile := filepath.Join(t.TempDir(), "token")
	require.NoError(t, os.WriteFile(assertionFile, []byte("of the pod\n"), 0o600))
	t.Setenv("AZURE_AUTHORITY_HOST", tokens.URL+"/")
	t.Setenv("AZURE_TENANT_ID", "acme")
	t.Setenv("AZURE_CLIENT_ID", "reader")
	type values = map[string]any
	google := func(kind string) values {
		private := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
		text, _ := json.Marshal(values{"type": kind, "client_email": "reader@example.com", "private_key": string(private), "token_uri": tokens.URL + "/google"})
		return values{"gcpServiceAccountKey": string(text)}
	}
	principal := func(id, secret string) values {
		return values{
			"azureActiveDirectoryEndpoint": tokens.URL, "azureServicePrincipalClientSecret": secret,
			"azureServicePrincipalTenant" + id: "acme", "azureServicePrincipalClient" + id: "reader",
		}
	}
	for name, c := range map[string]struct {
		kind                 string
		secret               values
		assertionFile, fails string
		signIns              int32
	}{
		"Google":                        {"repository", google("service_account"), "", "", 1},
		"a service principal":           {"repository", principal("Id", "s3cret"), "", "", 1},
		"one in repo-creds":             {"repo-creds", principal("ID", "s3cret"), "", "", 1},
		"a workload identity":           {"repository", values{"useAzureWorkloadIdentity": "true"}, assertionFile, "", 1},
		"a password comes first":        {"repository", values{"useAzureWorkloadIdentity": "true", "password": "granted"}, assertionFile, "", 0},
		"a pod that has no identity":    {"repository", values{"useAzureWorkloadIdentity": "true"}, "", "label its pods", 0},
		"a principal that has no ids":   {"repository", principal("", "s3cret"), "", "give azureServicePrincipalTenantId", 0},
		"another kind of Google's keys": {"repository", google("external_account"), "", `of the type "service_account"`, 0},
		"a refusal":                     {"repository", principal("Id", "old-s3cret"), "", "401 invalid_client", 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("AZURE_FEDERATED_TOKEN_FILE", c.assertionFile)
			signIns.Store(0)
			store := inputs.NewStore("argocd", true)
			c.secret["url"] = repo.URL
			require.NoError(t, store.Put(&unstructured.Unstructured{Object: values{
				"apiVersion": "v1", "kind": "Secret", "stringData": c.secret,
				"metadata": values{"name": "fleet", "namespace": "argocd", "labels": values{argo.SecretTypeLabel: c.kind}},
			}}))
			source := New(store, &http.Transport{}, nil, nil).(commits)
			for range 2 {
				snapshot, err := source.read(t.Context(), fact.Git{URL: repo.URL}, nil)
				if c.fails != "" {
					require.ErrorContains(t, err, c.fails)
					require.NotContains(t, err.Error(), "s3cret")
					continue
				}
				require.NoError(t, err)
				require.Equal(t, commit, snapshot.Commit)
			}
			require.Equal(t, c.signIns, signIns.Load())
		})
	}
}
