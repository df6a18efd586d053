package git

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"

	"github.com/deltaset/deltaset/internal/fact"
)

// overheadBytes is what an object or a tree entry costs beyond its content, so that many empty ones are bounded too.
const overheadBytes = 128

var errCorruptPack = errors.New("the server sent a corrupt pack")

// A pack holds the objects of one fetch. go-git's parser wants the bases of a thin pack up front and by id,
// which would take an index of the whole previous commit. Here a delta waits until its base is supplied.
type pack struct {
	objects map[plumbing.Hash]*packed
	waiting map[plumbing.Hash][]*packed
	deltas  []*packed
	// lacksLargeBlobs says that some may have been filtered out by the server, or dropped as they arrived.
	lacksLargeBlobs bool
	used            int64
	limit           int64
}

// A packed is an object, or a delta for as long as its kind is one.
type packed struct {
	kind plumbing.ObjectType
	data []byte
	// isDropped marks a blob that was too large to hold. It has no data, and resolves no delta.
	isDropped bool
	// deltas name this one by offset, and wait for it to be resolved.
	deltas []*packed
}

func readPack(r io.Reader, limit, maxBlobBytes int64) (*pack, error) {
	p := &pack{objects: map[plumbing.Hash]*packed{}, waiting: map[plumbing.Hash][]*packed{}, limit: limit}
	scanner := packfile.NewScanner(r)
	_, count, err := scanner.Header()
	if err != nil {
		return nil, err
	}
	var whole []*packed
	byOffset := map[int64]*packed{}
	for range count {
		header, err := scanner.NextObjectHeader()
		if err != nil {
			return nil, err
		}
		if header.Type == plumbing.BlobObject && header.Length > maxBlobBytes {
			if byOffset[header.Offset], err = p.dropBlob(scanner, header.Length); err != nil {
				return nil, err
			}
			continue
		}
		if err := p.spend(header.Length); err != nil {
			return nil, err
		}
		data := bytes.NewBuffer(make([]byte, 0, header.Length))
		if _, _, err := scanner.NextObject(data); err != nil {
			return nil, err
		}
		object := &packed{kind: header.Type, data: data.Bytes()}
		if header.Type.IsDelta() {
			p.deltas = append(p.deltas, object)
		}
		switch header.Type {
		case plumbing.OFSDeltaObject:
			base := byOffset[header.OffsetReference]
			if base == nil {
				return nil, errCorruptPack
			}
			base.deltas = append(base.deltas, object)
		case plumbing.REFDeltaObject:
			p.waiting[header.Reference] = append(p.waiting[header.Reference], object)
		default:
			whole = append(whole, object)
		}
		byOffset[header.Offset] = object
	}
	if _, err := scanner.Checksum(); err != nil {
		return nil, err
	}
	return p, p.add(whole)
}

// dropBlob reads a blob for its id alone.
func (p *pack) dropBlob(scanner *packfile.Scanner, size int64) (*packed, error) {
	hasher := plumbing.NewHasher(plumbing.BlobObject, size)
	if _, _, err := scanner.NextObject(hasher); err != nil {
		return nil, err
	}
	blob := &packed{kind: plumbing.BlobObject, isDropped: true}
	p.objects[hasher.Sum()] = blob
	p.lacksLargeBlobs = true
	return blob, p.spend(0)
}

// lacksSmallObject says whether a delta without a base stands for something that is small enough to be read.
func (p *pack) lacksSmallObject() bool {
	return slices.ContainsFunc(p.deltas, func(delta *packed) bool {
		return delta.kind.IsDelta() && delta.sizes().result <= fact.MaxFileBytes
	})
}

func (p *pack) largestMissingBase() int64 {
	largest := int64(fact.MaxFileBytes)
	for _, delta := range p.deltas {
		if delta.kind.IsDelta() {
			largest = max(largest, delta.sizes().base)
		}
	}
	return largest
}

type deltaSizes struct{ base, result int64 }

// sizes reads the two numbers that a delta starts with. A malformed one reads as negative.
func (delta *packed) sizes() deltaSizes {
	base, n := binary.Uvarint(delta.data)
	if n <= 0 {
		return deltaSizes{-1, -1}
	}
	result, _ := binary.Uvarint(delta.data[n:])
	return deltaSizes{int64(base), int64(result)}
}

func (p *pack) spend(size int64) error {
	if size < 0 || size > p.limit-p.used-overheadBytes {
		return fmt.Errorf("the fetch unpacks to more than %d MiB: keep the generator's files in a smaller repository",
			p.limit>>20)
	}
	p.used += size + overheadBytes
	return nil
}

// add stores whole objects under their ids, and then every delta that they resolve.
func (p *pack) add(whole []*packed) error {
	for i := 0; i < len(whole); i++ {
		base := whole[i]
		id := plumbing.ComputeHash(base.kind, base.data)
		p.objects[id] = base
		deltas := append(base.deltas, p.waiting[id]...)
		delete(p.waiting, id)
		for _, delta := range deltas {
			if err := p.patch(base, delta); err != nil {
				return err
			}
		}
		whole = append(whole, deltas...)
	}
	return nil
}

// supply resolves the deltas that wait for an object from outside the pack.
func (p *pack) supply(id plumbing.Hash, kind plumbing.ObjectType, data []byte) error {
	if len(p.waiting[id]) == 0 {
		return nil
	}
	return p.add([]*packed{{kind: kind, data: data}})
}

func (p *pack) patch(base, delta *packed) error {
	size := delta.sizes().result
	if size < 0 {
		return errCorruptPack
	}
	if err := p.spend(size); err != nil {
		return err
	}
	data, err := packfile.PatchDelta(base.data, delta.data)
	if err != nil {
		return fmt.Errorf("%w: %w", errCorruptPack, err)
	}
	delta.kind, delta.data = base.kind, data
	return nil
}

func (p *pack) findCommit(prefix string) (found plumbing.Hash, err error) {
	for id, object := range p.objects {
		if object.kind != plumbing.CommitObject || !hasPrefix(id.String(), prefix) {
			continue
		}
		if !found.IsZero() {
			return found, ambiguousID(prefix)
		}
		found = id
	}
	if found.IsZero() {
		return found, fmt.Errorf("no branch, tag or commit matches revision %q: push it, or correct the revision", prefix)
	}
	return found, nil
}
