package git

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
	"golang.org/x/oauth2/jwt"

	"github.com/deltaset/deltaset/internal/inputs"
)

const (
	googleTokenURL = "https://oauth2.googleapis.com/token" //nolint:gosec // an address
	googleScope    = "https://www.googleapis.com/auth/cloud-platform"
	azureAuthority = "https://login.microsoftonline.com"
	// azureScope names Azure DevOps in every tenant.
	azureScope = "499b84ac-1321-427f-aa17-267ca6975798/.default"

	signInTimeout = 30 * time.Second
)

// A cloudIdentity is what a repository Secret gives to be exchanged for a token. The zero value is none.
type cloudIdentity struct {
	googleKey                         string
	authority, tenant, client, secret string
	// ofWorkload says that the pod's own token, in assertionFile, stands in for secret.
	ofWorkload    bool
	assertionFile string
}

// cloudIdentityOf chooses in Argo CD's order.
func cloudIdentityOf(secret map[string]string) cloudIdentity {
	if key := secret["gcpServiceAccountKey"]; key != "" {
		return cloudIdentity{googleKey: key}
	}
	if inputs.UsesWorkloadIdentity(secret) {
		return cloudIdentity{
			authority: os.Getenv("AZURE_AUTHORITY_HOST"), tenant: os.Getenv("AZURE_TENANT_ID"),
			client: os.Getenv("AZURE_CLIENT_ID"), ofWorkload: true, assertionFile: os.Getenv("AZURE_FEDERATED_TOKEN_FILE"),
		}
	}
	if secret["azureServicePrincipalClientSecret"] == "" {
		return cloudIdentity{}
	}
	// Argo CD spells these with Id in a repository Secret, and with ID in a repo-creds Secret.
	return cloudIdentity{
		authority: secret["azureActiveDirectoryEndpoint"], secret: secret["azureServicePrincipalClientSecret"],
		tenant: cmp.Or(secret["azureServicePrincipalTenantId"], secret["azureServicePrincipalTenantID"]),
		client: cmp.Or(secret["azureServicePrincipalClientId"], secret["azureServicePrincipalClientID"]),
	}
}

// signIn gives auth the identity's token, which is kept for as long as it would outlast a read.
func (c commits) signIn(ctx context.Context, id cloudIdentity, auth *Auth) error {
	cached, _ := c.cloudTokens.Get(id)
	token, _ := cached.(*oauth2.Token)
	if token == nil || time.Until(token.Expiry) < readTimeout {
		transport, err := c.reader.transports.get(Auth{Proxy: auth.Proxy, NoProxy: auth.NoProxy})
		if err != nil {
			return err
		}
		stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		client := &http.Client{Transport: transport, Timeout: signInTimeout, CheckRedirect: stay}
		if token, err = id.exchange(context.WithValue(ctx, oauth2.HTTPClient, client)); err != nil {
			return fmt.Errorf("the repository Secret's cloud identity cannot sign in: %w", withoutBody(err))
		}
		c.cloudTokens.Add(id, token)
	}
	if id.googleKey == "" {
		auth.BearerToken = token.AccessToken
		return nil
	}
	key, err := parseGoogleKey(id.googleKey)
	auth.Username, auth.Password = key.Email, token.AccessToken
	return err
}

func (id cloudIdentity) exchange(ctx context.Context) (*oauth2.Token, error) {
	if id.googleKey != "" {
		key, err := parseGoogleKey(id.googleKey)
		if err != nil {
			return nil, err
		}
		return key.TokenSource(ctx).Token()
	}
	authority := strings.TrimSuffix(cmp.Or(id.authority, azureAuthority), "/")
	config := clientcredentials.Config{
		TokenURL: authority + "/" + url.PathEscape(id.tenant) + "/oauth2/v2.0/token", AuthStyle: oauth2.AuthStyleInParams,
		ClientID: id.client, ClientSecret: id.secret, Scopes: []string{azureScope},
	}
	switch incomplete := id.tenant == "" || id.client == ""; {
	case id.ofWorkload && (incomplete || id.assertionFile == ""):
		return nil, errors.New("deltaset has no Azure workload identity; label its pods azure.workload.identity/use, " +
			"and annotate its ServiceAccount with azure.workload.identity/client-id")
	case id.ofWorkload:
		assertion, err := os.ReadFile(id.assertionFile)
		if err != nil {
			return nil, err
		}
		config.EndpointParams = url.Values{
			"client_assertion_type": {"urn:ietf:params:oauth:client-assertion-type:jwt-bearer"},
			"client_assertion":      {strings.TrimSpace(string(assertion))},
		}
	case incomplete:
		return nil, errors.New("give azureServicePrincipalTenantId and azureServicePrincipalClientId too")
	}
	return config.Token(ctx)
}

// parseGoogleKey takes no other kind of Google's credentials: those can name files of the pod to send elsewhere.
func parseGoogleKey(text string) (jwt.Config, error) {
	var key struct {
		Type     string `json:"type"`
		Email    string `json:"client_email"`
		ID       string `json:"private_key_id"`
		PEM      string `json:"private_key"`
		TokenURL string `json:"token_uri"`
	}
	if json.Unmarshal([]byte(text), &key) != nil || key.Type != "service_account" {
		return jwt.Config{}, errors.New(`gcpServiceAccountKey must be a JSON key of the type "service_account"`)
	}
	return jwt.Config{
		Email: key.Email, PrivateKeyID: key.ID, PrivateKey: []byte(key.PEM),
		TokenURL: cmp.Or(key.TokenURL, googleTokenURL), Scopes: []string{googleScope},
	}, nil
}

// withoutBody keeps a refusal's text, which may repeat what was sent, out of the status.
func withoutBody(err error) error {
	refused, isRefusal := errors.AsType[*oauth2.RetrieveError](err)
	if !isRefusal {
		return err
	}
	answer := strings.TrimSpace(fmt.Sprintf("%d %.50s", refused.Response.StatusCode, refused.ErrorCode))
	return fmt.Errorf("the answer is %s; check that the identity exists, and that its key has not expired", answer)
}
