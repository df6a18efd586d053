package plan

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/desired"
)

func TestWhoEndsUpWithAnApplicationThatSeveralSetsGive(t *testing.T) {
	// Each set is NAME, or NAME<SET for takes-from. With ! it is paused.
	for _, c := range []struct{ sets, owner, want string }{
		{"a b", "a", "a owns, b fails"},
		{"a b<a", "a", "a yields, b takes"},
		{"a b<a", "b", "a yields, b owns"},
		{"a b<a", "", "a yields, b creates"},
		{"a !b<a", "", "a creates, b is paused"},
		{"!a b<a", "a", "a owns, b is paused"},
		{"b<gone", "gone", "b takes"},
		{"a<b b<a", "a", "a owns, b fails"},
		{"a<c b<a c<b", "a", "a owns, b fails, c fails"},
		{"c<b b<a a", "a", "c takes, b yields, a yields"},
		{"a b<a c", "a", "a yields, b takes, c fails"},
	} {
		var sets []Evaluation
		for spec := range strings.FieldsSeq(c.sets) {
			name, takesFrom, _ := strings.Cut(spec, "<")
			set := &argo.Set{ObjectMeta: metav1.ObjectMeta{Name: strings.TrimPrefix(name, "!"), Annotations: map[string]string{argo.TakesFromAnnotation: takesFrom}}}
			if name[0] == '!' {
				set.Annotations[argo.PausedAnnotation] = "true"
			}
			record := desired.Record{Key: desired.Key{Name: "x"}, State: desired.Apply, Application: []byte(`{"metadata": {"name": "x"}}`)}
			sets = append(sets, Evaluation{Rules: NewRules(set, Settings{}), Records: []desired.Record{record}, Summary: desired.Summary{Known: true, Count: 1}})
		}
		apps := map[string]*Live{}
		if c.owner != "" {
			apps["x"] = document(argo.Application{Metadata: argo.Metadata{Name: "x"}}, []metav1.OwnerReference{OwnerReference(&argo.Set{ObjectMeta: metav1.ObjectMeta{Name: c.owner}})})
		}
		var got []string
		for _, o := range Forecast(sets, map[string]Applications{"": {ByName: apps}}, time.Unix(1e9, 0)) {
			does := "creates"
			switch {
			case o.Err != nil:
				does = "fails"
			case o.TakenBy != "":
				does = "yields"
			case o.After == nil:
				does = "owns"
			case o.Paused != "":
				does = "is paused"
			case o.From != "":
				does = "takes"
			}
			got = append(got, o.Set.Set.Name+" "+does)
		}
		require.Equal(t, c.want, strings.Join(got, ", "), "%s, owned by %q", c.sets, c.owner)
	}
}
