package appcreate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
)

// Names of the files, and keys of the Secret. Those that Argo CD has too make the Secret fit appSecretName.
const (
	keyID      = "githubAppID"
	keyPEM     = "githubAppPrivateKey"
	keyAPI     = "githubAppEnterpriseBaseUrl"
	keyWebhook = "webhookSecret"
)

type credentials map[string]string

// A Store keeps an App's credentials, and never overwrites any. Folder and Secret make one.
type Store interface {
	fmt.Stringer
	// check says why save would fail.
	check(ctx context.Context) error
	save(ctx context.Context, values credentials) error
	nextStep(values credentials) string
}

// Folder keeps each credential in a file that only its owner can read. It creates dir if need be.
func Folder(dir string) Store { return folder(dir) }

type folder string

func (f folder) String() string { return "the folder " + string(f) }

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) check(context.Context) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	for _, name := range []string{keyID, keyPEM, keyAPI, keyWebhook} {
		if _, err := os.Lstat(f.path(name)); err == nil {
			return fmt.Errorf("%s exists already; choose another folder", f.path(name))
		}
	}
	probe, err := os.CreateTemp(string(f), ".probe-")
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func (f folder) save(_ context.Context, values credentials) error {
	for name, value := range values {
		file, err := os.OpenFile(f.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		_, err = file.WriteString(value)
		if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (f folder) nextStep(values credentials) string {
	step := fmt.Sprintf("Start deltaset with --github-app-id %s --github-app-key-file %s --webhook-secret-file %s",
		values[keyID], f.path(keyPEM), f.path(keyWebhook))
	if values[keyAPI] != "" {
		step += " --github-api-url " + values[keyAPI]
	}
	return step
}

// Secret keeps the credentials in a new Kubernetes Secret.
func Secret(client dynamic.Interface, namespace, name string) Store {
	return secret{client, namespace, name}
}

type secret struct {
	client          dynamic.Interface
	namespace, name string
}

func (s secret) String() string { return "the Secret " + s.namespace + "/" + s.name }

// check makes a dry run, which tries the name, the namespace, RBAC and admission at once.
func (s secret) check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	err := s.create(ctx, nil, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	if apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("%s exists already; choose another name", s)
	}
	return err
}

func (s secret) save(ctx context.Context, values credentials) error {
	return s.create(ctx, values, metav1.CreateOptions{})
}

func (s secret) create(ctx context.Context, values credentials, options metav1.CreateOptions) error {
	object := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "Secret", "metadata": map[string]any{"name": s.name}, "stringData": values,
	}}
	secrets := schema.GroupVersionResource{Version: "v1", Resource: "secrets"}
	_, err := s.client.Resource(secrets).Namespace(s.namespace).Create(ctx, object, options)
	return err
}

func (s secret) nextStep(credentials) string {
	return fmt.Sprintf("Install the chart in the namespace %s with --set githubApp.existingSecret=%s", s.namespace, s.name)
}
