package web

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deltaset/deltaset/internal/inspect"
)

func TestAGridHasTheShapeOfItsMatrix(t *testing.T) {
	for places, want := range map[string]string{
		"lima,apps/dns/config.yaml lima,apps/logs/config.yaml oslo,apps/logs/config.yaml": "[dns logs] lima: dns logs; oslo: _ logs;",

		"cart,#1 shop,#1 shop,#2":       "[] cart: #1; shop: #1 #2;",
		"blog cart,dns shop,dns":        "[] blog: dropped; cart: dns; shop: dns;",
		"a,1 b,2 c,3":                   "[] a: 1; b: 2; c: 3;",
		"a,same a,same":                 "[] a: same same;",
		"eu,a,dns eu,b,dns":             "[dns] eu › a: dns; eu › b: dns;",
		"apps/cart.yaml apps/shop.yaml": "[] : cart.yaml shop.yaml;",
	} {
		var rows []inspect.Row
		for place := range strings.FieldsSeq(places) {
			rows = append(rows, inspect.Row{
				Place: inspect.Place{Key: "matrix[0] > " + place, Labels: strings.Split(place, ",")}, Application: inspect.Application{State: inspect.Dropped},
			})
		}
		grids := gridsOf(rows)
		require.Len(t, grids, 1)
		got := fmt.Sprint(grids[0].Columns)
		for _, line := range grids[0].Lines {
			got += " " + line.Label + ":"
			for _, cell := range line.Cells {
				got += " " + cmp.Or(cell.Label, "_")
			}
			got += ";"
		}
		require.Equal(t, want, got)
	}
}
