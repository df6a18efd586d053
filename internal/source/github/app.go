package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	gogithub "github.com/google/go-github/v53/github"

	"github.com/deltaset/deltaset/internal/source/forge"
)

// REST is a client of GitHub's REST API, for the calls that read no fact.
type REST = gogithub.Client

// Get makes one plain request, and decodes its answer.
func Get[T any](ctx context.Context, client *REST, path string) (answer T, resp *gogithub.Response, err error) {
	req, err := client.NewRequest(http.MethodGet, path, nil)
	if err == nil {
		resp, err = client.Do(ctx, req, &answer)
	}
	return answer, resp, err
}

// NewApp exchanges the code of a manifest's registration for the App and its key, which GitHub gives only once.
func NewApp(ctx context.Context, api *url.URL, via http.RoundTripper, code string) (*gogithub.AppConfig, error) {
	code = url.PathEscape(code)
	app, _, err := restClient(api, via).Apps.CompleteAppManifest(ctx, code)
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), code, "CODE")) // an unused code is as good as the key
	}
	if app.GetID() == 0 || app.GetPEM() == "" {
		return nil, errors.New("its answer has none")
	}
	return app, nil
}

// App returns a client that acts as deltaset's GitHub App itself, with the key that its file holds now.
func (p *Pool) App() (*gogithub.Client, error) {
	base, err := BaseURL(p.options.API)
	if err != nil {
		return nil, err
	}
	key, err := os.ReadFile(p.options.AppKeyFile)
	if err != nil {
		return nil, fmt.Errorf("--github-app-key-file: %w", err)
	}
	signer, err := newSigner(base, p.options.AppID, string(key), forge.OnlyTo{Base: base, Next: p.options.Transport})
	if err != nil {
		return nil, err
	}
	return restClient(base, signer), nil
}
