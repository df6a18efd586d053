package plan

import (
	"slices"
	"time"

	"github.com/deltaset/deltaset/internal/desired"
)

// brakeWindow is how long a deletion counts towards the brake.
const brakeWindow = 10 * time.Minute

// A brake stops a mass deletion.
type brake struct {
	// baseline is the size of the set when nothing was last waiting to go, so that new Applications dilute nothing.
	baseline int
	// created holds what was made between a place coming into sight and the next sweep, when there is no true baseline.
	created map[desired.Key]bool
	recent  []time.Time
}

// admits counts more deletions, unless they are too many. sizes, and how many of the deletions have no record,
// are by target.
func (b *brake) admits(settings Settings, more int, sizes, unrecorded map[string]int, now time.Time) bool {
	b.created = nil
	b.recent = slices.DeleteFunc(b.recent, func(deleted time.Time) bool { return now.Sub(deleted) > brakeWindow })
	tooMany := func(deletions, size int) bool {
		return deletions > settings.BrakeCount && deletions*100 > size*settings.BrakePercent
	}
	size, baseline := 0, b.baseline
	for target, there := range sizes {
		// Their records may have expired while the target was away, and the set may have grown elsewhere since.
		if target != "" && tooMany(unrecorded[target], there) {
			return false
		}
		size, baseline = size+there, baseline+unrecorded[target]
	}
	if b.baseline > 0 {
		size = min(size, baseline)
	}
	if tooMany(len(b.recent)+more, len(b.recent)+size) {
		return false
	}
	b.recent = append(b.recent, slices.Repeat([]time.Time{now}, more)...)
	return true
}
