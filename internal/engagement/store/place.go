package store

import (
	"context"

	"github.com/dogear/dogear/db"
)

// Kind is one of the two stores that can have a site's events.
type Kind string

// The kinds.
const (
	Postgres   Kind = "postgres"
	ClickHouse Kind = "clickhouse"
)

// Other returns the kind that k is not.
func (k Kind) Other() Kind {
	if k == ClickHouse {
		return Postgres
	}
	return ClickHouse
}

// Copy is what the store that is not a site's home has of it.
type Copy string

// The copies.
const (
	Empty Copy = "empty"
	// Filling takes every new event, as the home does.
	Filling Copy = "filling"
	// Left takes none, and still follows erasures and retention.
	Left Copy = "left"
)

// Place is where a site's events are. Its history is in Postgres either way.
type Place struct {
	// Home answers the site's reports, and freezes its days.
	Home  Kind
	Other Copy
}

// Has reports whether a store may hold anything of the site's.
func (p Place) Has(kind Kind) bool { return p.Home == kind || p.Other != Empty }

// Places has the place of each site that is, or ever was, in ClickHouse.
type Places map[int32]Place

// Of returns any site's.
func (p Places) Of(siteID int32) Place {
	if place, listed := p[siteID]; listed {
		return place
	}
	return Place{Postgres, Empty}
}

// ReadPlaces returns those of some sites or, given none, of all.
func ReadPlaces(ctx context.Context, queries *db.Queries, siteIDs ...int32) (Places, error) {
	rows, err := queries.SiteStoreList(ctx, siteIDs)
	places := make(Places, len(rows))
	for _, row := range rows {
		places[row.SiteID] = Place{Kind(row.Home), Copy(row.Other)}
	}
	return places, err
}

// Save gives a site its place. For one that has events, queries holds the db.WritersLock alone.
func (p Place) Save(ctx context.Context, queries *db.Queries, siteID int32) error {
	return queries.SiteStoreSave(ctx, siteID, string(p.Home), string(p.Other))
}
