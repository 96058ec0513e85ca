package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/dogear/dogear/internal/ops/backup"
	"github.com/dogear/dogear/migrations"
)

type backupCommand struct {
	File string `arg:"" help:"The file to write, or - for standard output."`
}

func (c *backupCommand) Run(ctx context.Context, s *settings) error {
	return s.connected(ctx, func(in *installation) error {
		var manifest *backup.Manifest
		err := writeWhole(c.File, func(w io.Writer) (err error) {
			manifest, err = backup.Write(ctx, in.pool, in.clickHouseServer, w)
			return err
		})
		if errors.Is(err, backup.ErrNeedsClickHouse) {
			return badSetting(clickHouseSetting, err)
		} else if err == nil {
			fmt.Fprintf(os.Stderr, "Backed up (%s).\n", describeBackup(manifest))
		}
		return err
	})
}

func describeBackup(m *backup.Manifest) string {
	events := m.Rows(migrations.RawTables...)
	if m.ClickHouse != nil {
		events += m.ClickHouse.Rows
	}
	return fmt.Sprintf("sites: %d, users: %d, events: %d, suppressions: %d",
		m.Rows("sites"), m.Rows("users"), events, m.Rows("suppressions"))
}

// writeWhole replaces the file at path only once the new one is whole and on disk. Only its owner can read it.
func writeWhole(path string, write func(io.Writer) error) error {
	if path == "-" {
		return write(os.Stdout)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file: name one, or - for standard output", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".dogear-*.partial")
	if err != nil {
		return fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
