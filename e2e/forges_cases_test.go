package e2e

import (
	"cmp"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/testing/fakeforge"
)

// A forgeFile is one of testdata/forges.
type forgeFile struct {
	// Owner is the field that OWNER stands for in a case's scm.
	Owner      string
	SCM, Pulls map[string]json.RawMessage
	Repos      []struct {
		Name string
		fakeforge.Repo
		Times, ManyBranches, ManyPulls int
	}
	Cases map[string]forgeCase
}

// A forgeCase with both generators is their matrix.
type forgeCase struct {
	SCM, Pulls json.RawMessage
	// Of is the owner/name whose pull requests are read.
	Of     string
	Server fakeforge.Options
	// Rows is given for a long list, of which Argo CD may read only a part. Its parameters are not compared.
	Rows int
}

// A forgeSuite is one forge's cases as sets, with the stand-ins that they read.
type forgeSuite struct {
	*testing.T
	forge   fact.Forge
	file    forgeFile
	servers map[fakeforge.Options]*fakeforge.Server
	// objects are the sets, and all else that they need. rows has the Rows of each set.
	objects []map[string]any
	rows    map[string]int
}

func readYAML[T any](t *testing.T, file string) (value T) {
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, yaml.UnmarshalStrict(text, &value), file)
	return value
}

func newForgeSuite(t *testing.T, forge fact.Forge) *forgeSuite {
	s := &forgeSuite{T: t, forge: forge, servers: map[fakeforge.Options]*fakeforge.Server{}, rows: map[string]int{}}
	common := readYAML[forgeFile](t, "testdata/forges/common.yaml")
	s.file = readYAML[forgeFile](t, "testdata/forges/"+string(forge)+".yaml")
	s.file.Repos = append(common.Repos, s.file.Repos...)
	maps.Copy(s.file.Cases, common.Cases)
	s.add(`{apiVersion: v1, kind: Secret, metadata: {name: forge}, stringData: {token: %s, wrong: other, empty: ""}}`, fakeforge.Token)
	for name, c := range s.file.Cases {
		s.addSet(name+".go", c, true)
		if c.SCM == nil || c.Pulls == nil { // Argo CD refuses a plain matrix of the two, since both give branch
			s.addSet(name+".plain", c, false)
		}
	}
	return s
}

func (s *forgeSuite) add(format string, args ...any) {
	var object map[string]any
	require.NoError(s, yaml.Unmarshal(fmt.Appendf(nil, format, args...), &object))
	s.objects = append(s.objects, object)
}

func (s *forgeSuite) server(options fakeforge.Options) *fakeforge.Server {
	if s.servers[options] != nil {
		return s.servers[options]
	}
	server := fakeforge.New(s, s.forge, options)
	server.SetLimit(0, time.Hour) // Argo CD reads everything for each set, and several times
	for _, r := range s.file.Repos {
		for i := range max(r.Times, 1) {
			server.Edit(strings.ReplaceAll(r.Name, "%d", fmt.Sprint(i)), func(repo *fakeforge.Repo) {
				if *repo = r.Repo; r.ManyBranches > 0 {
					repo.Branches = map[string]fakeforge.Commit{"main": {}}
				} else if r.ManyPulls > 0 {
					repo.Pulls = map[int]fakeforge.Pull{}
				}
				for i := 1; i < r.ManyBranches; i++ {
					repo.Branches[fmt.Sprint("branch-", i)] = fakeforge.Commit{}
				}
				for i := range r.ManyPulls {
					repo.Pulls[100+i] = fakeforge.Pull{}
				}
			})
		}
	}
	if options.TLS {
		authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
		s.add(`{apiVersion: v1, kind: ConfigMap, metadata: {name: authority}, data: {ca.pem: %q}}`, authority)
	}
	s.servers[options] = server
	return server
}

func (s *forgeSuite) generator(kind string, base map[string]json.RawMessage, patch json.RawMessage, c forgeCase) string {
	of := cmp.Or(c.Of, "acme/shop")
	fill := strings.NewReplacer(
		`"FORGE"`, fmt.Sprintf("%q", slices.Collect(maps.Keys(base))[0]), `"OWNER"`, fmt.Sprintf("%q", s.file.Owner),
		"$OWNER", path.Dir(of), "$REPO", path.Base(of), "API", s.server(c.Server).API(),
		"GROUP_ID", fmt.Sprint(fakeforge.GroupID("acme")),
		`"TOKEN"`, `{"secretName": "forge", "key": "token"}`, `"AUTHORITY"`, `{"configMapName": "authority", "key": "ca.pem"}`,
	).Replace
	encoded, _ := json.Marshal(base)
	merged, err := jsonpatch.MergePatch([]byte(fill(string(encoded))), []byte(fill(string(patch))))
	require.NoError(s, err)
	return fmt.Sprintf(`{%q: %s}`, kind, merged)
}

const (
	scmParameters  = "organization repository repository_id url branch branchNormalized sha short_sha short_sha_7 labels values.where"
	pullParameters = "number title author branch branch_slug target_branch target_branch_slug head_sha head_short_sha head_short_sha_7 labels values.name"
)

var leadingDot = regexp.MustCompile(`\{\{\.`)

// addSet adds one whose Applications have every parameter in an annotation.
func (s *forgeSuite) addSet(name string, c forgeCase, goTemplate bool) {
	var generator, id, parameters, printed string
	if c.SCM != nil {
		generator = s.generator("scmProvider", s.file.SCM, c.SCM, c)
		id, parameters, printed = "{{.short_sha}}", scmParameters, "{{.repository_id}}"
	}
	if c.Pulls != nil {
		pulls := s.generator("pullRequest", s.file.Pulls, c.Pulls, c)
		if generator != "" {
			pulls = fmt.Sprintf(`{"matrix": {"generators": [%s, %s]}}`, generator, pulls)
		}
		generator, id, parameters, printed = pulls, "{{.number}}", pullParameters, "{{.labels}}"
	}
	shown := "{{toJson .}} " + printed
	if !goTemplate {
		generator, id = leadingDot.ReplaceAllString(generator, "{{"), leadingDot.ReplaceAllString(id, "{{")
		shown = "{{" + strings.ReplaceAll(parameters, " ", "}} | {{") + "}}"
	}
	if s.rows[name] = c.Rows; c.Rows > 0 {
		shown = ""
	}
	s.add(`{apiVersion: %s, kind: ApplicationSet, metadata: {name: %s}, spec: {goTemplate: %t, generators: [%s], template: {
  metadata: {name: "%[2]s.%[5]s", annotations: {shown: %[6]q}},
  spec: {project: default, source: {repoURL: "https://git.example/a", path: a}, destination: {server: %[7]q}}}}}`,
		argo.APIVersion, name, goTemplate, generator, id, shown, argo.LocalServer)
}

// An outcome is what a controller made of one set: an error, or each Application's annotation by the end of its name.
type outcome struct {
	Error        bool              `json:"error,omitempty"`
	Applications map[string]string `json:"applications,omitempty"`
}

func (o *outcome) add(name string, annotations map[string]string) {
	if o.Applications == nil {
		o.Applications = map[string]string{}
	}
	o.Applications[name[strings.LastIndex(name, ".")+1:]] = annotations["shown"]
}
