package desired

import (
	"slices"

	"github.com/klauspost/compress/s2"
)

// compressFrom is the number of records from which a dictionary saves more than its 32 KiB.
const compressFrom = 100

// A Compressor makes the records of one set small enough to keep. Their Applications come from one template, so one
// of them is a good dictionary for the rest. The zero value is ready.
type Compressor struct{ dictionary *s2.Dict }

// Compress returns a record whose Application only ApplicationJSON can read. held is how many records the caller keeps.
func (c *Compressor) Compress(record *Record, held int) *Record {
	if c.dictionary == nil && held >= compressFrom {
		c.dictionary = s2.MakeDict(record.Application, nil) // nil for a record that has none
	}
	if c.dictionary == nil || record.dictionary != nil || len(record.Application) == 0 {
		return record
	}
	small := *record
	small.Application, small.dictionary = slices.Clone(c.dictionary.Encode(nil, record.Application)), c.dictionary
	return &small
}

// ApplicationJSON returns the Application of a record that may be compressed.
func (r *Record) ApplicationJSON() []byte {
	if r.dictionary == nil {
		return r.Application
	}
	whole, _ := r.dictionary.Decode(nil, r.Application) // it was encoded with that dictionary
	return whole
}
