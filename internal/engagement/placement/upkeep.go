package placement

import (
	"context"
	"errors"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/store"
)

// RollUp implements store.Upkeep.
func (s *Stores) RollUp(ctx context.Context) error {
	return errors.Join(s.postgres.RollUp(ctx), s.clickHouse.RollUp(ctx))
}

// RollUpFor implements store.Events.
func (s *Stores) RollUpFor(ctx context.Context, limit time.Duration) error {
	return errors.Join(s.postgres.RollUpFor(ctx, limit), s.clickHouse.RollUpFor(ctx, limit))
}

// Settle implements store.Events.
func (s *Stores) Settle(ctx context.Context) error {
	return errors.Join(s.postgres.Settle(ctx), s.clickHouse.RollUp(ctx))
}

// RollupAge implements store.Events.
func (s *Stores) RollupAge(ctx context.Context) (time.Duration, error) {
	here, err := s.postgres.RollupAge(ctx)
	if err != nil {
		return 0, err
	}
	there, err := s.clickHouse.RollupAge(ctx)
	return max(here, there), err
}

// FollowSettings implements store.Upkeep. In ClickHouse the next rollup starts the rebuild, and reports are marked until it has ended.
func (s *Stores) FollowSettings(ctx context.Context, siteID int32) error {
	return s.postgres.FollowSettings(ctx, siteID)
}

// Expire implements store.Upkeep. ClickHouse is first, since it moves the horizons that Postgres goes by.
func (s *Stores) Expire(ctx context.Context) error {
	return errors.Join(s.clickHouse.Expire(ctx), s.postgres.Expire(ctx))
}

// PurgeSite implements store.Upkeep. Postgres is last, since it forgets the site's place.
func (s *Stores) PurgeSite(ctx context.Context, siteID int32) error {
	if err := s.ifInClickHouse(ctx, siteID, func() error { return s.clickHouse.PurgeSite(ctx, siteID) }); err != nil {
		return err
	}
	return s.postgres.PurgeSite(ctx, siteID)
}

// PurgeDeletedSites implements store.Upkeep.
func (s *Stores) PurgeDeletedSites(ctx context.Context) error {
	siteIDs, err := db.New(s.pool).SiteListUnpurged(ctx)
	for _, siteID := range siteIDs {
		err = errors.Join(err, s.PurgeSite(ctx, siteID))
	}
	return err
}

// RemoveImportedEvents implements store.Events.
func (s *Stores) RemoveImportedEvents(ctx context.Context, of store.ImportCopy) error {
	if err := s.postgres.RemoveImportedEvents(ctx, of); err != nil {
		return err
	}
	return s.ifInClickHouse(ctx, of.SiteID, func() error { return s.clickHouse.RemoveImportedEvents(ctx, of) })
}
