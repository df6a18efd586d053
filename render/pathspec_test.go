package render

import (
	"maps"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deltaset/deltaset/internal/testing/gittest"
)

func TestPathspecsMatchAsInGit(t *testing.T) {
	repo, files := gittest.NewServer(t).NewRepo("fleet"), gittest.Files{}
	for name := range strings.FieldsSeq("a.yaml apps/a.yaml apps/B.YAML apps/*.yaml apps/eu/c.yaml Other/[x].json Other/É.json :odd") {
		files[name] = ""
	}
	repo.Commit(files)
	for spec := range strings.FieldsSeq(`apps apps/ apps/*.yaml *.yaml . : :/ :/apps ::odd :/:apps/eu :apps :!apps :^*.yaml :/!apps/eu
		:(top)apps/eu :(exclude)*.json :(literal)apps/*.yaml :(literal)Other/[x].json :(literal)apps :(literal). :(icase)APPS/*.yaml
		:(icase)other :(icase)other/é.json :(icase)apps/[a-b].yaml :(glob)apps/*.yaml :(glob)**/*.yaml :(glob)apps :(glob,icase)apps/*.yaml
		:(exclude,glob)*.yaml :()apps :(glob,literal)a :(unknown)a :(glob /apps ../apps :(glob)../*`) {
		listed, gitErr := exec.Command("git", "-C", repo.Dir, "ls-files", "--full-name", "-z", "--", spec).Output()
		p, err := pathspec(spec)
		if !assert.Equal(t, gitErr != nil, err != nil, "%s: %v, and from git %v", spec, err, gitErr) || err != nil {
			continue
		}
		var matched string
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if dir := path.Dir(name); p.matches(name) && (dir == "." || p.reaches(dir)) {
				matched += name + "\x00"
			}
		}
		assert.Equal(t, string(listed), matched, spec)
	}
}
