package argo

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRegistryCheck(t *testing.T) {
	usual := Registry{
		Projects: map[string]*Project{"shop": {}},
		Clusters: []Cluster{
			{Name: "east", Server: "https://east.test/"},
			{Name: "home", Server: LocalServer},
			{Name: "twin", Server: "https://a.test"},
			{Name: "twin", Server: "https://b.test"},
		},
	}
	noLocal := usual
	noLocal.LocalDisabled = true
	bare, partial := Registry{Projects: usual.Projects}, Registry{Partial: true}

	for name, c := range map[string]struct {
		registry Registry
		project  string
		to       Destination
		refusal  string
	}{
		"by name":           {usual, "shop", Destination{Name: "east"}, ""},
		"by server":         {usual, "shop", Destination{Server: "https://east.test"}, ""},
		"trailing slash":    {usual, "shop", Destination{Server: "https://a.test/"}, ""},
		"unknown project":   {usual, "other", Destination{Name: "east"}, `project "other" does not exist`},
		"unknown name":      {usual, "shop", Destination{Name: "west"}, `no cluster is named "west"`},
		"unknown server":    {usual, "shop", Destination{Server: "https://west.test"}, "no cluster has the server"},
		"ambiguous name":    {usual, "shop", Destination{Name: "twin"}, `2 clusters are named "twin"`},
		"name and server":   {usual, "shop", Destination{Name: "home", Server: LocalServer}, "both a name and a server"},
		"local name":        {bare, "shop", Destination{Name: LocalName}, ""},
		"local server":      {bare, "shop", Destination{Server: LocalServer}, ""},
		"disabled name":     {noLocal, "shop", Destination{Name: LocalName}, "no cluster is named"},
		"disabled server":   {noLocal, "shop", Destination{Server: LocalServer}, "no cluster has the server"},
		"disabled, renamed": {noLocal, "shop", Destination{Name: "home"}, "no cluster is named"},
		"disabled, remote":  {noLocal, "shop", Destination{Name: "east"}, ""},
		"partial":           {partial, "other", Destination{Name: "west"}, ""},
		"partial, empty":    {partial, "other", Destination{Namespace: "web"}, "no name and no server"},
	} {
		t.Run(name, func(t *testing.T) {
			err := c.registry.Check(c.project, c.to)
			if c.refusal == "" {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, c.refusal)
			}
		})
	}
}
