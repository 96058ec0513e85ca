package postgres

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/names"
	"github.com/dogear/dogear/internal/engagement/store"
)

// namesLifetime is how long a node can overlook that a name has lost its place, or that one has come free.
const namesLifetime = 10 * time.Second

// Intake stores events as they come from senders, within the bound on a site's names.
// Copies between stores bypass it, since they must arrive unchanged.
type Intake struct {
	store *Store
	lists sync.Map // from a site's id to its readNames
}

// readNames is a site's names as they were committed at a time. Once shared it is not changed.
type readNames struct {
	*names.List
	at time.Time
}

// nameUse is one name of one event.
type nameUse struct {
	names.Key
	// event is its index in the batch.
	event int
	day   calendar.Day
}

// Intake returns an Intake that has read no names yet. Keep it for as long as events come.
func (s *Store) Intake() store.Appender { return &Intake{store: s} }

// Append is Store.Append. Names take their places in its transaction, so an erased visitor's take none.
func (in *Intake) Append(ctx context.Context, events []event.Event) (event.Receipt, error) {
	if !slices.ContainsFunc(events, func(e event.Event) bool { return e.Name != "" || e.Props != "" }) {
		return in.store.Append(ctx, events)
	}
	read := map[int32]readNames{}
	receipt, err := in.store.appendAfter(ctx, events, func(tx *db.Tx, admitted []event.Event) ([]event.Event, error) {
		return in.bound(ctx, tx, admitted, read)
	})
	if err == nil {
		for siteID, list := range read {
			in.lists.Store(siteID, list)
		}
	}
	return receipt, err
}

// bound returns the events without the names that have no place. It puts the lists that it used in read.
func (in *Intake) bound(ctx context.Context, tx *db.Tx, events []event.Event, read map[int32]readNames) ([]event.Event, error) {
	bySite := map[int32][]nameUse{}
	for i := range events {
		e := &events[i]
		for _, key := range names.Of(e) {
			bySite[e.SiteID] = append(bySite[e.SiteID], nameUse{key, i, calendar.DayOf(e.At, time.UTC)})
		}
	}
	unplaced := map[int][]names.Key{}
	// In order, or two writers could deadlock over the sites' locks.
	for _, siteID := range slices.Sorted(maps.Keys(bySite)) {
		list, err := in.place(ctx, tx, siteID, bySite[siteID])
		if err != nil {
			return nil, err
		}
		read[siteID] = list
		for _, use := range bySite[siteID] {
			if entry, _ := list.Get(use.Key); !entry.Kept {
				unplaced[use.event] = append(unplaced[use.event], use.Key)
			}
		}
	}
	if len(unplaced) > 0 {
		events = slices.Clone(events) // they are the caller's
	}
	for i, keys := range unplaced {
		names.LeaveOut(&events[i], keys)
	}
	return events, nil
}

// place returns a site's names, with those of uses that there is room for. Unless that changes them, it takes no lock.
func (in *Intake) place(ctx context.Context, tx *db.Tx, siteID int32, uses []nameUse) (list readNames, err error) {
	now := in.store.now()
	today := calendar.DayOf(now, time.UTC)
	if known, found := in.lists.Load(siteID); found && now.Sub(known.(readNames).at) < namesLifetime {
		list = known.(readNames)
	} else if list, err = in.store.readNames(ctx, tx.Queries, siteID); err != nil {
		return list, err
	}
	if !slices.ContainsFunc(uses, func(use nameUse) bool {
		_, changed := list.Use(use.Key, use.day, today)
		return changed
	}) {
		return list, nil
	}

	if err := tx.Lock(ctx, db.NamesLock(siteID)); err != nil {
		return list, err
	}
	if list, err = in.store.readNames(ctx, tx.Queries, siteID); err != nil {
		return list, err
	}
	changes := map[names.Key]names.Entry{}
	for _, use := range uses {
		if entry, changed := list.Use(use.Key, use.day, today); changed {
			list.Set(use.Key, entry)
			changes[use.Key] = entry
		}
	}
	set := db.NameSetParams{SiteID: siteID}
	for key, entry := range changes {
		set.Kind, set.Name, set.Kept = append(set.Kind, string(key.Kind)), append(set.Name, key.Name), append(set.Kept, entry.Kept)
		set.FirstDay, set.LastDay = append(set.FirstDay, entry.First), append(set.LastDay, entry.Last)
	}
	return list, tx.NameSet(ctx, set)
}
