package fact

import (
	"encoding/json"
	"unique"
)

// A SharedRepo is a Repo in the space of a pointer, for what is held once for each row. Equal ones share one Repo.
type SharedRepo struct{ handle unique.Handle[Repo] }

// Shared returns the zero SharedRepo for the zero Repo.
func (r Repo) Shared() SharedRepo {
	if r == (Repo{}) {
		return SharedRepo{}
	}
	return SharedRepo{unique.Make(r)}
}

// Get is the reverse of Shared.
func (s SharedRepo) Get() Repo {
	if s == (SharedRepo{}) {
		return Repo{}
	}
	return s.handle.Value()
}

// MarshalJSON gives the form of a Repo.
func (s SharedRepo) MarshalJSON() ([]byte, error) { return json.Marshal(s.Get()) }

// UnmarshalJSON takes the form of a Repo.
func (s *SharedRepo) UnmarshalJSON(data []byte) error {
	var repo Repo
	err := json.Unmarshal(data, &repo)
	*s = repo.Shared()
	return err
}
