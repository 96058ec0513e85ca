package placement

import (
	"context"
	"fmt"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/clickhouse"
	"github.com/dogear/dogear/internal/engagement/store"
)

// Health is that of ClickHouse, with the sites that it holds.
type Health struct {
	*clickhouse.Health
	// Sites counts those whose home it is.
	Sites int
}

// Health also warns of moves that have not been seen through.
func (s *Stores) Health(ctx context.Context) (*Health, error) {
	places, err := store.ReadPlaces(ctx, db.New(s.pool))
	if err != nil {
		return nil, err
	}
	health, copies := &Health{Health: s.clickHouse.Health(ctx)}, map[store.Copy]int{}
	for _, place := range places {
		if copies[place.Other]++; place.Home == store.ClickHouse {
			health.Sites++
		}
	}
	for _, unfinished := range []struct {
		store.Copy
		warning string
	}{
		{store.Filling, "sites that are being moved, and so written to both stores: %d. If no move is running, run dogear stores move again"},
		{store.Left, "sites that a move has left a copy of: %d. To free its space, run dogear stores prune"},
	} {
		if sites := copies[unfinished.Copy]; sites > 0 {
			health.Warnings = append(health.Warnings, fmt.Sprintf(unfinished.warning, sites))
		}
	}
	return health, nil
}
