package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/placement"
	"github.com/dogear/dogear/internal/engagement/postgres"
	"github.com/dogear/dogear/internal/ops/backup"
	"github.com/dogear/dogear/migrations"
)

type restoreCommand struct {
	File    string `arg:"" help:"A file from dogear backup."`
	Replace bool   `help:"Delete the sites, accounts and events that the database already has."`
}

func (c *restoreCommand) Run(ctx context.Context, s *settings) error {
	file, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file: a backup is read twice, so it cannot come from a pipe", c.File)
	}
	b, err := backup.Open(file, info.Size())
	if err != nil {
		return fmt.Errorf("%s: %w; nothing was changed", c.File, err)
	}
	return s.connected(ctx, func(in *installation) error {
		if err := c.restoreTables(ctx, in, b); err != nil {
			return err
		}
		if err := in.prepare(ctx); err != nil {
			return err
		}
		if err := in.restoreEvents(ctx, b); err != nil {
			return fmt.Errorf("the restore is not whole, so run it again with --replace: %w", err)
		}
		fmt.Printf("Restored the backup of %s into %s (%s).\n", b.TakenAt.Format(time.RFC3339), in.schema.Edition, describeBackup(&b.Manifest))
		return in.finishErasures(ctx)
	})
}

// restoreTables leaves ClickHouse empty, if there is one.
func (c *restoreCommand) restoreTables(ctx context.Context, in *installation, b *backup.Backup) error {
	if in.clickHouseServer == nil {
		return b.Restore(ctx, in.pool, c.Replace)
	}
	if used, err := in.clickHouseServer.HasAnyEvents(ctx); err != nil {
		return err
	} else if used && !c.Replace {
		return errors.New("the database in ClickHouse already has events: restore into an empty one, or add --replace to delete them")
	}
	if err := b.Restore(ctx, in.pool, c.Replace); err != nil {
		return err
	}
	if _, err := migrations.Up(ctx, in.pool, slog.Default()); err != nil {
		return err
	}
	return in.clickHouseServer.Clear(ctx, in.pool)
}

// restoreEvents brings every engagement site's events to the kind of store that the settings name.
func (in *installation) restoreEvents(ctx context.Context, b *backup.Backup) error {
	if in.stores == nil && b.ClickHouse == nil {
		return nil
	} else if in.stores == nil {
		clock, err := in.beforeAnyFreeze(ctx, b.TakenAt)
		if err != nil {
			return err
		}
		then := postgres.New(in.pool, in.key, func() time.Time { return clock })
		if err := b.RestoreEvents(ctx, then); err != nil {
			return err
		}
		return then.Settle(ctx)
	}
	sites, err := in.engagementSites(ctx, "", "restore")
	for i := 0; err == nil && i < len(sites); i++ {
		err = in.stores.Adopt(ctx, sites[i])
	}
	if err == nil {
		err = b.RestoreEvents(ctx, in.events)
	}
	for i := 0; err == nil && i < len(sites); i++ {
		_, err = in.stores.Prune(ctx, placement.Move{Site: sites[i]})
	}
	return err
}

// beforeAnyFreeze returns a time, no later than takenAt, at which no site's horizon was past its frozen days.
// ClickHouse freezes a day up to an hour after that, and Postgres would freeze it before it had counted it.
func (in *installation) beforeAnyFreeze(ctx context.Context, takenAt time.Time) (time.Time, error) {
	sites, err := in.engagementSites(ctx, "", "restore")
	for _, s := range sites {
		if state, err := db.New(in.pool).RollupStateGet(ctx, s.ID); err == nil {
			takenAt = takenAt.Add(min(0, state.FrozenBefore.Start(s.Zone).Sub(s.Retention.Cutoff(takenAt))))
		} else if !db.IsMissing(err) {
			return takenAt, err
		}
	}
	return takenAt, err
}
