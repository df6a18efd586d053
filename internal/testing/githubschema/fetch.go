// Package githubschema checks queries and answers against the schemas that GitHub publishes.
// It fetches them with npm into the user's cache, on first use.
package githubschema

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
)

// A published file is one file of a pinned npm package.
type published struct{ name, version, file string }

var (
	graphQLSchema = published{"@octokit/graphql-schema", "16.0.0", "schema.graphql"}
	openAPI       = published{"@octokit/openapi", "24.0.0", "generated/api.github.com.json"}
)

func (p published) read() ([]byte, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	cached := filepath.Join(cache, "deltaset", "github-schemas", p.version+"-"+path.Base(p.file))
	if data, err := os.ReadFile(cached); err == nil {
		return data, nil
	}
	if err := p.fetch(cached); err != nil {
		return nil, fmt.Errorf("install npm and tar, or save %s of the npm package %s@%s as %s: %w",
			p.file, p.name, p.version, cached, err)
	}
	return os.ReadFile(cached)
}

// fetch renames the file into place, since test packages run as parallel processes.
func (p published) fetch(to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o750); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(filepath.Dir(to), "fetch-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := run(dir, "npm", "pack", "--ignore-scripts", "--loglevel=error", p.name+"@"+p.version); err != nil {
		return err
	}
	archives, _ := filepath.Glob(filepath.Join(dir, "*.tgz")) // the pattern is valid
	if len(archives) != 1 {
		return errors.New("npm pack left no archive")
	}
	member := "package/" + p.file
	if err := run(dir, "tar", "-xzf", archives[0], member); err != nil {
		return err
	}
	return os.Rename(filepath.Join(dir, member), to)
}

func run(dir, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}
