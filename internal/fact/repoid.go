package fact

import (
	"encoding/json"
	"strconv"
)

// A RepoID identifies a repository of one host through renames and transfers: a number, a string or a UUID.
type RepoID string

// NumberedRepo returns the id of a forge that numbers its repositories. Zero is no id.
func NumberedRepo(number int64) RepoID {
	if number == 0 {
		return ""
	}
	return RepoID(strconv.FormatInt(number, 10))
}

// Value is the id as templates see it and as it is stored: an int64 where it is a number, and otherwise a string.
func (id RepoID) Value() any {
	if number, _ := strconv.ParseInt(string(id), 10, 64); NumberedRepo(number) == id {
		return number
	}
	return string(id)
}

// MarshalJSON keeps a number a number, as format 1 has it.
func (id RepoID) MarshalJSON() ([]byte, error) { return json.Marshal(id.Value()) }

// UnmarshalJSON takes a number or a string.
func (id *RepoID) UnmarshalJSON(data []byte) error {
	if number, err := strconv.ParseInt(string(data), 10, 64); err == nil {
		*id = NumberedRepo(number)
		return nil
	}
	return json.Unmarshal(data, (*string)(id))
}
