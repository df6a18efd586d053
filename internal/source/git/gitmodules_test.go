package git

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/fact"
)

func modulesIn(file fact.Entry) *fact.Modules {
	file.Name = ".gitmodules"
	return modulesOf(&fact.Object{Entries: []fact.Entry{file}})
}

func moduleIn(text string) (fact.Module, error) {
	modules := modulesIn(fact.Entry{Kind: fact.File, Object: newBlob([]byte(text))})
	return modules.ByPath["v/lib"], modules.Err
}

const section = "[submodule \"lib\"]\n\tpath = v/lib\n"

func TestGitmodulesReadsAsInGit(t *testing.T) {
	r := newRepo(t)
	for name, text := range map[string]string{
		"plain":                   section + "\turl = ../lib\n",
		"from Windows":            "\uFEFF[submodule \"v\\\\lib\"]\r\npath = v/lib\r\nurl = ../lib\r\n",
		"capitals and comments":   "# one \\\n[SubModule \"a b\"] ; two\nPATH=\"v/lib\" # three\nUrl=../lib\nshallow\n",
		"the last url":            section + "url = ../old\nurl = ../lib\n",
		"a section in two parts":  section + "[core]\nx = 1\n[submodule \"lib\"]\nurl = ../lib",
		"a dotted section":        "[submodule.lib]\npath = v/lib\nurl = ../lib\n",
		"a key beside its header": "[submodule \"a]\"] path = v/lib\nurl = ../lib\n",
		"a continued line":        section + "url = ../\\\nlib\n",
		"options":                 section + "url = ../lib\nbranch = --upload-pack=x\nupdate = rebase\nactive = false\n",
	} {
		module, err := moduleIn(text)
		require.NoError(t, err, name)
		require.Equal(t, fact.Module{URL: "../lib"}, module, name)
		write(t, r.dir, files{".gitmodules": text})
		require.Regexp(t, `\.url=\.\./lib(\n.*\.(shallow|branch|update|active).*)*$`, r.git("config", "--file=.gitmodules", "--list"), name)
	}
	module, _ := moduleIn(section + "url = /not/read\nupdate = none\n")
	require.Equal(t, fact.Module{Skipped: true}, module)
	require.Nil(t, modulesOf(&fact.Object{}))
}

func TestGitmodulesIsOnlyData(t *testing.T) {
	for _, url := range []string{"", "file:///srv/lib", "/srv/lib", "lib", "ext::true", "-o@host:lib", "ftp://me:secret@host/lib"} {
		module, _ := moduleIn(section + "url = " + url)
		require.Empty(t, module.URL)
		require.ErrorContains(t, module.Err, "its url in .gitmodules must have the form", url)
		require.NotContains(t, module.Err.Error(), "secret")
	}
	module, _ := moduleIn(section + "url = ../lib\nupdate = !true\n")
	require.ErrorContains(t, module.Err, "its update")
	_, err := moduleIn("[submodule\n")
	require.ErrorContains(t, err, "does not parse")
	require.ErrorContains(t, modulesIn(fact.Entry{Kind: fact.Link, Object: newBlob([]byte("other"))}).Err, "plain file")
	require.ErrorContains(t, modulesIn(fact.Entry{Kind: fact.File, Object: &fact.Object{TooLarge: true}}).Err, "2 MiB")
}
