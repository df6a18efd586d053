package files

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"

	"github.com/deltaset/deltaset/internal/argo"
	"github.com/deltaset/deltaset/internal/plan"
)

// Collect deals with the files of sets that have been removed, and keeps the policy in the others' headers up to date.
func (f *Folder) Collect(settings plan.Settings) {
	f.mu.Lock()
	defer f.mu.Unlock()
	ofRemoved := map[string][]string{}
	for name, file := range f.files {
		if file.live == nil {
			continue
		}
		switch set := f.store.Set(file.set.Namespace, file.set.Name); {
		case set == nil && file.decide(settings, false) == plan.Delete:
			ofRemoved[file.set.Key()] = append(ofRemoved[file.set.Key()], name)
		case set != nil && !bytes.Equal(header(set), header(file.set)):
			f.updateHeader(name, set)
		}
	}
	for set, names := range ofRemoved {
		log := f.log.With().Str("set", set).Logger()
		for _, name := range names {
			if f.files[name].decide(settings, len(names) > settings.BrakeCount) == plan.Delete {
				log.Info().Err(os.Remove(filepath.Join(f.dir, name))).Str("file", name).Msg("deleted, since its set is gone")
				_, _ = f.refresh(name) // the next scan reports a failure
			} else if !f.warned[set] {
				f.warned[set] = true
				log.Warn().Int("files", len(names)).Msg("the set is gone, but the brake keeps its files; remove them by hand")
			}
		}
	}
}

func (file seenFile) decide(settings plan.Settings, braked bool) plan.Action {
	situation := plan.Situation{Owned: plan.Owned{Live: file.live}, SetDeleted: true, Braked: braked}
	return plan.NewRules(file.set, settings).Decide(situation).Action
}

// updateHeader leaves the rest as it is, since the policy may forbid updates.
func (f *Folder) updateHeader(name string, set *argo.Set) {
	path := filepath.Join(f.dir, name)
	text, err := os.ReadFile(path)
	if old := headerLines.Find(text); old != nil && !bytes.Equal(old, header(set)) {
		err = f.writeText(path, set, text[len(old):])
	}
	if _, refreshErr := f.refresh(name); cmp.Or(err, refreshErr) != nil {
		f.log.Error().Err(cmp.Or(err, refreshErr)).Str("file", name).Msg("cannot record the set's policy in its file")
	}
}
