package queue

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"hash"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/minio/highwayhash"
)

// JetStream trusts the index that it left, and meets damage only when it reads there. It then cuts the block short
// under its running consumers, which wait for good, or runs out of memory. It offers no check that comes sooner,
// so the blocks are checked here, while it is stopped.

// repairStream makes a stream's files fit to open, if they are damaged or are known to have been.
// DESIRED is dropped, since part of it could be an older state that looks whole. A history keeps its intact messages.
func repairStream(dataDir, stream string, wasDamaged bool) (damaged bool, err error) {
	dir := filepath.Join(dataDir, "jetstream", "$G", "streams", stream)
	files, err := os.ReadDir(filepath.Join(dir, "msgs"))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if wasDamaged && stream == desiredStream {
		return true, dropStream(dir)
	}
	damaged = wasDamaged
	for _, file := range files {
		number, isBlock := strings.CutSuffix(file.Name(), ".blk")
		if !isBlock {
			continue
		}
		path := filepath.Join(dir, "msgs", file.Name())
		block, err := os.ReadFile(path)
		if err != nil {
			return false, err
		}
		intact := keepIntact(block, stream+"-"+number)
		if len(intact) == len(block) {
			continue
		}
		if stream == desiredStream {
			return true, dropStream(dir)
		}
		damaged = true
		if err := dropPositions(dir); err != nil {
			return false, err
		}
		if err := replaceFile(path, intact); err != nil {
			return false, err
		}
	}
	if wasDamaged {
		err = dropPositions(dir)
	}
	return damaged, err
}

// dropStream begins with the file without which JetStream opens none of the rest, in case it is interrupted.
func dropStream(dir string) error {
	return errors.Join(os.RemoveAll(filepath.Join(dir, "meta.inf")), os.RemoveAll(dir))
}

// dropPositions removes the index and the consumers, which may point at messages that are gone.
func dropPositions(dir string) error {
	return errors.Join(os.RemoveAll(filepath.Join(dir, "msgs", "index.db")), os.RemoveAll(filepath.Join(dir, "obs")))
}

// keepIntact moves the messages that match their checksums to the front of a block, and returns that part.
func keepIntact(block []byte, name string) []byte {
	key := sha256.Sum256([]byte(name))
	checksum, _ := highwayhash.New64(key[:]) // it fails only for a key of another size
	intact := block[:0]
	for rest := block; len(rest) > 0; {
		size := intactSize(rest, checksum)
		intact = append(intact, rest[:size]...)
		rest = rest[max(size, 1):]
	}
	return intact
}

// A stored message is its size (4 bytes), sequence (8), time (8), subject's size (2), subject,
// headers' size (4, if flagged in the first size), headers, data and checksum (8). The checksum covers no size.
const (
	sequenceAt, subjectSizeAt, subjectAt = 4, 20, 22
	headersSizeBytes, checksumBytes      = 4, 8
	hasHeadersFlag                       = 1 << 31
)

// intactSize returns the size of the message at the start of data, or 0 if no intact one is there.
func intactSize(data []byte, checksum hash.Hash64) int {
	if len(data) < subjectAt {
		return 0
	}
	flagged := binary.LittleEndian.Uint32(data)
	size := int(flagged &^ hasHeadersFlag)
	subjectEnd := subjectAt + int(binary.LittleEndian.Uint16(data[subjectSizeAt:]))
	contentAt, checksumAt := subjectEnd, size-checksumBytes
	if flagged&hasHeadersFlag != 0 {
		contentAt += headersSizeBytes
	}
	if size > len(data) || contentAt > checksumAt {
		return 0
	}
	checksum.Reset()
	checksum.Write(data[sequenceAt:subjectSizeAt])
	checksum.Write(data[subjectAt:subjectEnd])
	checksum.Write(data[contentAt:checksumAt])
	if checksum.Sum64() != binary.LittleEndian.Uint64(data[checksumAt:]) {
		return 0
	}
	if contentAt > subjectEnd {
		content, headersSize := data[contentAt:checksumAt], int(binary.LittleEndian.Uint32(data[subjectEnd:]))
		if headersSize > len(content) || !bytes.HasSuffix(content[:headersSize], []byte("\r\n")) {
			return 0
		}
	}
	return size
}
