package postgres

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/names"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Names returns a site's event and property names. Only the primary has any.
func (s *Store) Names(ctx context.Context, of *site.Site) (*names.List, error) {
	read, err := s.readNames(ctx, db.New(s.pool), of.ID)
	return read.List, err
}

func (s *Store) readNames(ctx context.Context, queries *db.Queries, siteID int32) (readNames, error) {
	read := readNames{&names.List{}, s.now()}
	rows, err := queries.NameList(ctx, siteID)
	if err != nil {
		return read, fmt.Errorf("list names: %w", err)
	}
	for _, row := range rows {
		read.Set(names.Key{Kind: names.Kind(row.Kind), Name: row.Name}, names.Entry{Kept: row.Kept, First: row.FirstDay, Last: row.LastDay})
	}
	return read, nil
}

// ClearNames frees every place of a site. A name that is in use takes one again with its next event.
func (s *Store) ClearNames(ctx context.Context, of *site.Site) error {
	return s.changeNames(ctx, of.ID, func(tx *db.Tx) error { return tx.NameDeleteAll(ctx, of.ID) })
}

func (s *Store) expireNames(ctx context.Context, siteID int32, cutoff time.Time) error {
	keptFrom, today := calendar.DayOf(cutoff, time.UTC), calendar.DayOf(s.now(), time.UTC)
	return s.changeNames(ctx, siteID, func(tx *db.Tx) error { return tx.NameExpire(ctx, siteID, keptFrom, today-names.LeftOutDays) })
}

func (s *Store) changeNames(ctx context.Context, siteID int32, change func(*db.Tx) error) error {
	return db.Write(ctx, s.pool, func(tx *db.Tx) error {
		if err := tx.Lock(ctx, db.NamesLock(siteID)); err != nil {
			return err
		}
		return change(tx)
	})
}

// ForgetNames frees the places of some names, and of all that were left out. It is for a site whose events are elsewhere.
func (s *Store) ForgetNames(ctx context.Context, siteID int32, unused []names.Key) error {
	kinds := column(unused, func(key *names.Key) string { return string(key.Kind) })
	return s.changeNames(ctx, siteID, func(tx *db.Tx) error {
		return tx.NameErase(ctx, siteID, kinds, column(unused, func(key *names.Key) string { return key.Name }))
	})
}

// erasedNames are the listed names of events that an erasure deletes.
type erasedNames map[names.Key]names.Entry

// namesToErase comes before the events of spans are deleted. It returns nil if the site has no names.
func (s *Store) namesToErase(ctx context.Context, tx *db.Tx, siteID int32, spans []eventSpan) (erasedNames, error) {
	list, err := s.readNames(ctx, tx.Queries, siteID)
	if err != nil || list.Len() == 0 {
		return nil, err
	}
	erased := erasedNames{}
	for _, span := range spans {
		rows, err := tx.NameListOfVisitor(ctx, db.NameListOfVisitorParams{
			SiteID: siteID, VisitorID: span.VisitorID, FirstAt: span.FirstAt, LastAt: span.LastAt,
		})
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			key := names.Key{Kind: names.Kind(row.Kind), Name: row.Name}
			if entry, _ := list.Get(key); entry.Kept {
				erased[key] = entry
			}
		}
	}
	return erased, nil
}

// erase comes after. It deletes the names that no event has any more and, since no event tells whose they were,
// all that were left out. Events have no index by name, so it reads the days on which the names were in use,
// latest first, until it has found them all. Beacons wait for its lock, so it is the last step of its transaction.
func (erased erasedNames) erase(ctx context.Context, tx *db.Tx, siteID int32) error {
	if erased == nil {
		return nil
	}
	unused := maps.Clone(erased)
	var kinds, gone []string
	for len(unused) > 0 {
		var day calendar.Day
		for _, entry := range unused {
			day = max(day, entry.Last)
		}
		rows, err := tx.NameListInUse(ctx, siteID, day.Start(time.UTC), (day + 1).Start(time.UTC))
		if err != nil {
			return err
		}
		for _, row := range rows {
			delete(unused, names.Key{Kind: names.Kind(row.Kind), Name: row.Name})
		}
		for key, entry := range unused {
			entry.Last = min(entry.Last, day-1)
			if unused[key] = entry; entry.Last < entry.First {
				kinds, gone = append(kinds, string(key.Kind)), append(gone, key.Name)
				delete(unused, key)
			}
		}
	}
	if err := tx.Lock(ctx, db.NamesLock(siteID)); err != nil {
		return err
	}
	return tx.NameErase(ctx, siteID, kinds, gone)
}
