package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/workspace/rounds"
)

// PurgeDeletedSites removes the data of every deleted site, except that of APP sites, which have their own store.
func (s *Store) PurgeDeletedSites(ctx context.Context) error {
	siteIDs, err := db.New(s.pool).SiteListUnpurged(ctx)
	if err := errors.Join(err, s.sitePurge().Sites(ctx, siteIDs...)); err != nil {
		return fmt.Errorf("purge deleted sites: %w", err)
	}
	return nil
}

// PurgeSite removes a site's data.
func (s *Store) PurgeSite(ctx context.Context, siteID int32) error {
	return s.sitePurge().Sites(ctx, siteID)
}

func (s *Store) sitePurge() rounds.Purge {
	return rounds.Purge{Pool: s.pool, FindEvent: (*db.Queries).EventFirstTime, DeleteEvents: (*db.Queries).EventDeleteBetween}
}

// DropCopy removes what is here of the retained days of a site whose home is elsewhere. Its history stays.
func (s *Store) DropCopy(ctx context.Context, siteID int32) error {
	events := s.sitePurge()
	events.OnlyEvents = true
	if err := events.Sites(ctx, siteID); err != nil {
		return err
	}
	return s.changeRollups(ctx, siteID, func(r *rollup) error {
		if err := r.tx.FrozenDaysDelete(ctx, siteID, r.horizon(), endOfTime); err != nil {
			return err
		}
		if err := r.tx.SiteDeleteRetained(ctx, siteID, r.horizon().Start(r.site.Zone)); err != nil {
			return err
		}
		return r.tx.ScopeDeleteUnvisited(ctx, siteID)
	})
}
