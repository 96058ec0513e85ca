package backup

import (
	"archive/zip"
	"encoding/json"
	"io"
	"slices"

	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/migrations"
)

// Backup is a file that has been read through once, and found whole.
type Backup struct {
	Manifest
	archive *zip.Reader
}

// Open checks every byte of a backup. It touches no database.
func Open(file io.ReaderAt, size int64) (*Backup, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, fault.Invalid("it is cut short, or is not a file from dogear backup")
	}
	b := &Backup{archive: archive}
	err = b.read(manifestName, func(r io.Reader) error { return json.NewDecoder(io.LimitReader(r, 1<<20)).Decode(&b.Manifest) })
	switch {
	case err != nil || b.Format < 1:
		return nil, fault.Invalid("it is damaged, or is not a file from dogear backup: it has no readable %s", manifestName)
	case b.Format > formatVersion || b.Schema > migrations.Latest():
		return nil, fault.Invalid("it has format %d and schema version %d, and this binary knows only %d and %d: run a newer Dogear",
			b.Format, b.Schema, formatVersion, migrations.Latest())
	case len(b.Tables) == 0 || !b.hasTables(carried(b.Schema)):
		return nil, fault.Invalid("it is damaged: its tables are not those of schema version %d", b.Schema)
	}
	var files []string
	for _, table := range b.Tables {
		files = append(files, table.file())
	}
	if b.ClickHouse != nil {
		files = append(files, clickHouseFile)
	}
	for _, name := range files {
		// The reader compares the checksum when it reaches the end.
		err := b.read(name, func(r io.Reader) error {
			_, err := io.Copy(io.Discard, r)
			return err
		})
		if err != nil {
			return nil, fault.Invalid("it is damaged: %s: %v", name, err)
		}
	}
	return b, nil
}

// hasTables ignores the order, which a later release may have changed. The backup's own fits its schema.
func (b *Backup) hasTables(want []string) bool {
	var names []string
	for _, table := range b.Tables {
		names = append(names, table.Name)
	}
	slices.Sort(names)
	return slices.Equal(names, slices.Sorted(slices.Values(want)))
}

func (b *Backup) read(name string, fn func(io.Reader) error) error {
	file, err := b.archive.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return fn(file)
}
