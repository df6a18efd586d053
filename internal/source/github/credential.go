package github

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/source/forge"
)

// A credential is a token, an installation of an App, or nothing, at one API.
type credential struct {
	api   string
	token string

	appID, installationID int64
	appKey                string
	// account is whose installation to look up, when its id is not given.
	account string

	// label names it in metrics.
	label string
}

func (p *Pool) credentialFor(access fact.Access, account string) (credential, forge.Viewer, error) {
	o := p.options
	cred, err := p.named(access, account)
	isMissing := o.Personal && errors.Is(err, forge.ErrNoSecret)
	viewer := forge.AsController
	switch {
	case !isMissing && (err != nil || access.AppSecret != "" || cred.token != ""):
		return cred, viewer, err
	case !isMissing && o.ReadsAnonymously != nil && o.ReadsAnonymously(access.Namespace):
		return anonymous(access.API), viewer, nil
	case SameAPI(p.options.API, access.API) && p.Serves(access.Namespace):
		if o.AppID == 0 {
			viewer = forge.StandInToken
		} else if isMissing {
			viewer = forge.StandInApp
		}
		cred, err = p.own(account)
		return cred, viewer, err
	case isMissing:
		return cred, viewer, fmt.Errorf("%w, or %s", err, p.Cure(access))
	case o.Token != "" && !o.Personal:
		// Argo CD would use the token here. Reading without it would make the private repositories vanish.
		return cred, viewer, fmt.Errorf("GITHUB_TOKEN serves only the namespace %s and the host of --github-api-url; "+
			"add a tokenRef or an appSecretName", p.inputs.Namespace)
	}
	return anonymous(access.API), forge.Anonymous, nil
}

// Cure says how a person gives a command a credential that stands in for that of an access.
func (p *Pool) Cure(access fact.Access) string {
	const cure = "set GITHUB_TOKEN, or pass --github-app-id and --github-app-key-file"
	if SameAPI(p.options.API, access.API) {
		return cure
	}
	return cure + ", with the API of " + fact.WebHost(access.API) + " as --github-api-url"
}

func anonymous(api string) credential { return credential{api: api, label: "anonymous"} }

func (p *Pool) named(access fact.Access, account string) (credential, error) {
	if access.AppSecret == "" {
		token, err := p.options.Guards.Token(p.inputs, access)
		return credential{api: access.API, token: token, label: access.Namespace + "/" + access.TokenSecret}, err
	}
	secret, err := forge.Secret(p.inputs, p.inputs.Namespace, access.AppSecret)
	if err != nil {
		return credential{}, err
	}
	return appCredential(secret.Values, access.API, account)
}

func appCredential(values map[string]string, api, account string) (credential, error) {
	cred := credential{api: cmp.Or(api, values["githubAppEnterpriseBaseUrl"]), appKey: values["githubAppPrivateKey"]}
	id := func(key string) (int64, error) {
		return strconv.ParseInt(cmp.Or(strings.TrimSpace(values[key]), "0"), 10, 64)
	}
	var appErr, installationErr error
	cred.appID, appErr = id("githubAppID")
	cred.installationID, installationErr = id("githubAppInstallationID")
	if appErr != nil || installationErr != nil || cred.appID <= 0 || cred.appKey == "" {
		return cred, errors.New("the App's Secret needs githubAppPrivateKey, a numeric githubAppID and, " +
			"if it has one, a numeric githubAppInstallationID")
	}
	cred.label = fmt.Sprintf("app %d, installation %d", cred.appID, cred.installationID)
	if cred.installationID == 0 {
		cred.account, cred.label = account, fmt.Sprintf("app %d, %s", cred.appID, account)
	}
	return cred, nil
}

// Serves reports whether deltaset has a credential of its own that the sets of a namespace may use.
func (p *Pool) Serves(namespace string) bool {
	return (p.options.AppID != 0 || p.options.Token != "") && (p.options.Personal || namespace == p.inputs.Namespace)
}

func (p *Pool) ownToken() credential {
	return credential{api: p.options.API, token: p.options.Token, label: "GITHUB_TOKEN"}
}

func (p *Pool) own(account string) (credential, error) {
	o := p.options
	if o.AppID == 0 {
		return p.ownToken(), nil
	}
	key, err := os.ReadFile(o.AppKeyFile) // each time, so that a new key takes effect
	if err != nil {
		return credential{}, fmt.Errorf("--github-app-key-file: %w", err)
	}
	label := fmt.Sprintf("app %d, %s", o.AppID, account)
	return credential{api: o.API, appID: o.AppID, appKey: string(key), account: account, label: label}, nil
}
