package argo

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// AnnotationPrefix starts every key that deltaset adds.
const AnnotationPrefix = "deltaset.io/"

// A Place is whose metadata a key stands in.
type Place int

// The places of metadata.
const (
	OnSet Place = iota
	// InTemplate is before rendering, so a key or value that holds a placeholder is not judged yet.
	InTemplate
	// InChildTemplate is the template of a child of a matrix or merge, which is never used.
	InChildTemplate
	// OnApplication is a template after rendering.
	OnApplication
)

// An annotation is one that deltaset adds.
type annotation struct {
	key               string
	onSet, inTemplate bool
	// check refuses a bad value. Without it, any will do.
	check func(value, setName string) error
	// These faults only warn, since they can neither lose an Application nor deploy one.
	badValueWarns, misplacedWarns bool
	// underArgo completes "Argo CD ignores this annotation, and".
	underArgo string
}

var annotations = []annotation{
	{key: PausedAnnotation, onSet: true, inTemplate: true, check: oneOf("true", "false"), badValueWarns: true,
		underArgo: "would update and delete what is paused"},
	{key: ProtectedAnnotation, onSet: true, inTemplate: true, check: oneOf("true", "false"),
		underArgo: "would delete a protected Application as soon as its row goes"},
	{key: ApprovedAnnotation, onSet: true,
		underArgo: "would delete without waiting for an approval"},
	// The package render reads and checks the policy.
	{key: PullRequestsAnnotation, onSet: true,
		underArgo: "would deploy the pull requests and commits that the policy leaves out, such as a fork's"},
	{key: ReportAnnotation, onSet: true, check: oneOf("comment"), badValueWarns: true,
		underArgo: "would neither write nor update the comments on pull requests"},
	{key: BrakeAnnotation, onSet: true, check: checkBrake,
		underArgo: "would delete any number of Applications at once"},
	{key: TakesFromAnnotation, onSet: true, check: checkTakesFrom,
		underArgo: "would leave the Applications with the old set, and delete them with it"},
	{key: TargetAnnotation, inTemplate: true,
		underArgo: "would create the Application in its own cluster"},
	{key: URLAnnotation, inTemplate: true, misplacedWarns: true,
		underArgo: "would show the link on no pull request"},
}

// Labels that mark ownership in a target, where a reference would have the Application collected as garbage.
const (
	SetLabel = "deltaset.io/set"
	HubLabel = "deltaset.io/hub"
)

var ownershipLabels = []string{SetLabel, HubLabel}

func oneOf(values ...string) func(string, string) error {
	return func(value, _ string) error {
		if slices.Contains(values, value) {
			return nil
		}
		return fmt.Errorf("%.50q is unknown; use %s", value, strings.Join(values, " or "))
	}
}

func checkBrake(value, _ string) error {
	_, err := ParseBrake(value)
	return err
}

func checkTakesFrom(value, setName string) error {
	var set Set
	set.Annotations = map[string]string{TakesFromAnnotation: value}
	names := set.TakesFrom()
	if len(names) == 0 {
		return errors.New("no set is named; name one, or remove the annotation")
	}
	for _, name := range names {
		switch {
		case name == setName:
			return fmt.Errorf("%q is this set; name the one that has the Applications now", name)
		case len(validation.IsDNS1123Subdomain(name)) > 0:
			return fmt.Errorf("%.300q is no set's name; name sets of this namespace, without the namespace, "+
				"and with commas between them", name)
		}
	}
	return nil
}

// IgnoredByArgo returns, by key, what Argo CD would do for want of each of deltaset's annotations.
func IgnoredByArgo() map[string]string {
	effects := map[string]string{}
	for _, a := range annotations {
		effects[a.key] = a.underArgo
	}
	return effects
}

// A MetadataFault is a key of deltaset's that is unknown or misplaced, or has a bad value. Field starts at "metadata".
type MetadataFault struct {
	FieldError
	Key string
	// Freezes says that running on could defeat a safeguard. Any other fault is a warning in a running set.
	Freezes bool
}

// MetadataFaults checks the set's own labels and annotations.
func (s *Set) MetadataFaults() []MetadataFault {
	return CheckMetadata(&Metadata{Name: s.Name, Labels: s.Labels, Annotations: s.Annotations}, OnSet)
}

// CheckMetadata returns the faults of labels and annotations, sorted by field.
func CheckMetadata(meta *Metadata, place Place) (faults []MetadataFault) {
	add := func(field, key, message string, freezes bool) {
		if message != "" {
			faults = append(faults, MetadataFault{FieldError{fmt.Sprintf("%s%.400s", field, key), message}, key, freezes})
		}
	}
	for key, value := range meta.Annotations {
		if mayBeOurs(key) && !place.awaitsRendering(key) {
			message, freezes := checkAnnotation(key, value, meta.Name, place)
			add("metadata.annotations.", key, message, freezes)
		}
	}
	for key := range meta.Labels {
		// A label that repeats an annotation serves to select by it.
		_, repeats := meta.Annotations[key]
		if mayBeOurs(key) && !place.awaitsRendering(key) && !repeats && !slices.Contains(ownershipLabels, key) {
			message, freezes := checkLabel(key)
			add("metadata.labels.", key, message, freezes)
		}
	}
	slices.SortFunc(faults, func(a, b MetadataFault) int { return strings.Compare(a.Field, b.Field) })
	return faults
}

func (p Place) awaitsRendering(text string) bool {
	return (p == InTemplate || p == InChildTemplate) && strings.Contains(text, "{{")
}

func checkAnnotation(key, value, setName string, place Place) (message string, freezes bool) {
	meant, ours := meantBy(key)
	switch {
	case !ours:
		return "", false
	case meant == nil:
		return "unknown annotation; remove it, or use one of " + strings.Join(keysFor(place), ", "), false
	case meant.key != key && meant.belongs(place):
		return "unknown annotation; did you mean " + meant.key + "?", true
	case meant.key != key:
		return fmt.Sprintf("unknown annotation; did you mean %s, in %s?", meant.key, meant.home()), true
	case place == InChildTemplate && meant.inTemplate:
		return "the template of a child of a matrix or merge is never used; " +
			"move the annotation to spec.template.metadata.annotations", !meant.misplacedWarns
	case !meant.belongs(place):
		return "it has no effect here; move it to " + meant.home(), !meant.misplacedWarns
	case meant.check == nil || place.awaitsRendering(value):
		return "", false
	}
	if err := meant.check(value, setName); err != nil {
		return err.Error(), !meant.badValueWarns
	}
	return "", false
}

func checkLabel(key string) (message string, freezes bool) {
	switch meant, ours := meantBy(key); {
	case !ours:
		return "", false
	case meant == nil:
		return "unknown label; remove it, or give it a prefix of your own", false
	default:
		return fmt.Sprintf("a label has no effect; put %s in %s", meant.key, meant.home()), !meant.misplacedWarns
	}
}

func (a *annotation) belongs(place Place) bool {
	if place == OnSet {
		return a.onSet
	}
	return a.inTemplate
}

func (a *annotation) home() string {
	const set, template = "the set's metadata.annotations", "spec.template.metadata.annotations"
	switch {
	case a.onSet && a.inTemplate:
		return set + " or " + template
	case a.onSet:
		return set
	}
	return template
}

func keysFor(place Place) (keys []string) {
	for _, a := range annotations {
		if a.belongs(place) {
			keys = append(keys, a.key)
		}
	}
	return keys
}

// mayBeOurs rules out most keys without allocating, since every row's are checked. One slip leaves an end intact.
func mayBeOurs(key string) bool {
	key = strings.ToLower(key)
	return strings.Contains(key, "del") || strings.Contains(key, "set")
}

// meantBy returns the annotation that a key names or misspells, if any, and whether the key is meant for deltaset.
func meantBy(key string) (meant *annotation, ours bool) {
	if i := slices.IndexFunc(annotations, func(a annotation) bool { return a.key == key }); i >= 0 {
		return &annotations[i], true
	}
	domain, name, hasDomain := strings.Cut(key, "/")
	if hasDomain && !resemblesOurDomain(domain) {
		return nil, false
	}
	if !hasDomain { // as in deltaset.io.protected
		rest, found := strings.CutPrefix(bare(key), "deltaset")
		if !found {
			return nil, false
		}
		name = strings.TrimPrefix(rest, "io")
	}
	names := make([]string, len(annotations))
	for i, a := range annotations {
		names[i] = strings.TrimPrefix(a.key, AnnotationPrefix)
	}
	if i := slices.Index(names, Nearest(name, names)); i >= 0 {
		return &annotations[i], true
	}
	return nil, hasDomain
}

// resemblesOurDomain allows any ending and one slip. Two would take in other people's domains, such as dataset.io.
func resemblesOurDomain(domain string) bool {
	stem := domain
	if dot := strings.LastIndexByte(domain, '.'); dot >= 0 {
		stem = domain[:dot]
	}
	return countEdits(bare(stem), "deltaset") <= 1 || countEdits(bare(domain), "deltasetio") <= 1
}
