package postgres

import (
	"context"
	"fmt"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/workspace/site"
)

// HasReaders implements store.Status.
func (s *Store) HasReaders(ctx context.Context, of *site.Site) (bool, error) {
	return db.New(s.pool).InstallHasReaders(ctx, of.ID, event.LinkAuthorPrefix)
}

// RecentBots implements store.Status. On a site with readers, it would look through a day of their events.
func (s *Store) RecentBots(ctx context.Context, of *site.Site) ([]string, error) {
	names, err := db.New(s.pool).InstallRecentBots(ctx, db.InstallRecentBotsParams{
		SiteID: of.ID, Since: s.now().Add(-store.BotMemory), MaxEvents: store.BotEvents, MaxRows: store.MaxBots,
	})
	if err != nil {
		return nil, fmt.Errorf("name recent bots: %w", err)
	}
	return names, nil
}

// TakenForBots implements store.Status.
func (s *Store) TakenForBots(ctx context.Context, of *site.Site) (*report.TakenForBots, error) {
	rows, err := db.New(s.pool).InstallBotSenders(ctx, db.InstallBotSendersParams{
		SiteID: of.ID, Since: s.now().Add(-store.BotMemory), MaxEvents: store.LatestEvents, MaxRows: store.MaxBots,
	})
	if err != nil {
		return nil, fmt.Errorf("count the events of bots: %w", err)
	}
	taken := &report.TakenForBots{}
	for _, row := range rows {
		taken.Events, taken.Partial = row.Total, row.LookedAt == store.LatestEvents
		taken.Senders = append(taken.Senders, &report.BotSender{
			Name: row.Name, Kind: row.Kind, Events: row.Events, Actions: row.Actions, LastAt: row.LastAt,
		})
	}
	return taken, nil
}
