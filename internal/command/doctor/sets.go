package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/fact"
	"github.com/deltaset/deltaset/internal/plan"
	"github.com/deltaset/deltaset/internal/tmpl"
	"github.com/deltaset/deltaset/render"
)

const setsCheck = "Sets"

func (c *checker) checkSets(ctx context.Context) {
	before := len(c.findings)
	sets := c.listSets(ctx)
	for _, set := range sets {
		c.checkErrors(set)
		c.checkStops(set)
		uses := usesOf(set)
		c.uses = append(c.uses, uses...)
		c.noteAppNeeds(set, uses)
	}
	if len(c.findings) == before {
		c.add(OK, setsCheck, fmt.Sprintf("%d found, none in error, paused or with held deletions", len(sets)), "")
	}
	c.checkPausedApplications(ctx)
	c.checkWayBack(sets)
}

func (c *checker) listSets(ctx context.Context) (sets []*argo.Set) {
	for _, namespace := range slices.DeleteFunc(c.scopes(), c.skipsSets) {
		list, err := c.argoResource("applicationsets", namespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			c.cannotList(setsCheck, err)
			continue
		}
		for _, item := range list.Items {
			if !c.serves(item.GetNamespace()) {
				continue
			}
			encoded, _ := item.MarshalJSON() // it was decoded from JSON
			if set, err := argo.DecodeSet(encoded); err != nil {
				c.add(Failure, setsCheck, item.GetNamespace()+"/"+item.GetName()+": "+err.Error(), "correct the set")
			} else {
				sets = append(sets, set)
			}
		}
	}
	return sets
}

func (c *checker) cannotList(check string, err error) {
	c.add(c.failIfPortable(NotChecked), check, err.Error(), "run doctor in deltaset's pod, or with its rights")
}

// checkErrors does not rely on the status alone, which under a dry run is Argo CD's.
func (c *checker) checkErrors(set *argo.Set) {
	const cure = "correct what the message names; deltaset validate finds faults in a set's file"
	if failed := set.Condition(argo.ErrorOccurred); failed.Status == "True" {
		c.add(Failure, setsCheck, set.Key()+" is in error: "+failed.Message, cure)
		if !c.DryRun {
			return
		}
	}
	faults := render.Check(set, c.Render).Errors
	if len(faults) == 0 {
		return
	}
	// Check is stricter than the controller, which serves a set with some of these faults.
	if problem := problemBeforeReading(set, c.Render); problem != "" {
		c.add(Failure, setsCheck, "deltaset cannot serve "+set.Key()+": "+problem, cure)
	} else {
		c.add(Warning, setsCheck, set.Key()+" does not pass deltaset validate: "+faults[0].Error(), cure)
	}
}

// problemBeforeReading returns the error, if any, that the controller would show whatever the facts are.
func problemBeforeReading(set *argo.Set, options render.Options) string {
	evaluator := render.New(options, unreadFacts{}, nil)
	evaluator.Use(set)
	changes, err := evaluator.Flush(false)
	if err != nil {
		return err.Error()
	}
	if problems := changes.Summary.Problems; len(problems) > 0 {
		return problems[0].Message
	}
	return ""
}

type unreadFacts struct{}

func (unreadFacts) Watch(fact.Key, time.Duration) fact.State { return fact.State{Err: fact.ErrPending} }
func (unreadFacts) Release(fact.Key)                         {}

// checkStops finds the holds and pauses, which only a person ends, and which Argo CD's controller would ignore.
func (c *checker) checkStops(set *argo.Set) {
	if held := set.Condition(argo.DeletionsHeld); held.Status == "True" {
		c.add(c.failIfPortable(Warning), setsCheck, set.Key()+" has held deletions: "+held.Message,
			fmt.Sprintf("review them with deltaset approve %s --namespace %s", set.Name, set.Namespace))
	}
	if plan.Paused(&set.ObjectMeta) {
		c.add(Failure, setsCheck, set.Key()+" is paused, so it follows no change", unpauseCure)
	}
}

func (c *checker) noteAppNeeds(set *argo.Set, uses []use) {
	onGitHub := func(u use) bool { return u.repo.Forge == fact.GitHub }
	// deltaset's own App serves only Argo CD's namespace.
	if set.Namespace != c.Namespace || len(uses) > 0 && !slices.ContainsFunc(uses, onGitHub) {
		return
	}
	c.checks = c.checks || tmpl.PolicyText(set, "waitForCheck") != ""
	c.comments = c.comments || set.Reports()
}
