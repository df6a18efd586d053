package queue

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// dirInfo is the file deltaset.json: the format of a data directory, and how other commands reach its server.
type dirInfo struct {
	Format int    `json:"format"`
	URL    string `json:"url"`
	Token  string `json:"token"`
}

func infoPath(dir string) string { return filepath.Join(dir, "deltaset.json") }

// readDirInfo takes a file that a crash left empty or full of zeros for a new one, since each stream has a format too.
func readDirInfo(dir string) (info dirInfo, err error) {
	data, err := os.ReadFile(infoPath(dir))
	if err != nil || len(bytes.Trim(data, "\x00")) == 0 {
		return info, err
	}
	if json.Unmarshal(data, &info) != nil { // its error could quote the token
		return info, fmt.Errorf("%s is damaged; delete that file and start deltaset again, which loses nothing",
			infoPath(dir))
	}
	return info, checkFormat(info.Format)
}

func (info dirInfo) write(dir string) error {
	data, _ := json.Marshal(info)
	return replaceFile(infoPath(dir), data)
}

// replaceFile leaves the old content or the new, whenever the machine stops, and the new once it has returned.
func replaceFile(path string, data []byte) error {
	if err := renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	_ = dir.Sync() // some network file systems cannot sync a directory
	return nil
}
