package placement

import (
	"context"
	"io"
	"slices"

	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/internal/workspace/site"
)

// inEach runs work on Postgres, which has a site's spam and daily sessions in any case, and on ClickHouse if that has anything.
func (s *Stores) inEach(ctx context.Context, of *site.Site, work func(erasure.Holder) error) error {
	if err := work(s.postgres); err != nil {
		return err
	}
	return s.ifInClickHouse(ctx, of.ID, func() error { return work(s.clickHouse) })
}

// Holdings implements erasure.Holder with those of the store that has more.
func (s *Stores) Holdings(ctx context.Context, of *site.Site, visitorIDs []string) (most erasure.Holdings, err error) {
	err = s.inEach(ctx, of, func(holder erasure.Holder) error {
		held, err := holder.Holdings(ctx, of, visitorIDs)
		if held.Events > most.Events {
			most = held
		}
		return err
	})
	return most, err
}

// Export implements erasure.Holder.
func (s *Stores) Export(ctx context.Context, of *site.Site, visitorIDs []string, w io.Writer) error {
	place, err := s.PlaceOf(ctx, of.ID)
	if err != nil {
		return err
	}
	return s.of(place.Home).Export(ctx, of, visitorIDs, w)
}

// VisitorsOf implements erasure.Holder.
func (s *Stores) VisitorsOf(ctx context.Context, of *site.Site, personID string) (all []string, err error) {
	err = s.inEach(ctx, of, func(holder erasure.Holder) error {
		some, err := holder.VisitorsOf(ctx, of, personID)
		all = append(all, some...)
		return err
	})
	return slices.Compact(slices.Sorted(slices.Values(all))), err
}

// EachVisitor implements erasure.Holder.
func (s *Stores) EachVisitor(ctx context.Context, of *site.Site, fn func(visitorID string)) error {
	return s.inEach(ctx, of, func(holder erasure.Holder) error { return holder.EachVisitor(ctx, of, fn) })
}

// EachPerson implements erasure.Holder.
func (s *Stores) EachPerson(ctx context.Context, of *site.Site, fn func(personID string)) error {
	return s.inEach(ctx, of, func(holder erasure.Holder) error { return holder.EachPerson(ctx, of, fn) })
}

// ShutOutLateWrites implements erasure.BatchHolder.
func (s *Stores) ShutOutLateWrites(ctx context.Context, of *site.Site) error {
	return s.ifInClickHouse(ctx, of.ID, func() error { return s.clickHouse.ShutOutLateWrites(ctx) })
}

// Purge implements erasure.BatchHolder.
func (s *Stores) Purge(ctx context.Context, of *site.Site, visitorIDs []string) error {
	for some := range slices.Chunk(visitorIDs, erasure.PurgeLimit) {
		if err := s.postgres.Purge(ctx, of, some); err != nil {
			return err
		}
	}
	return s.ifInClickHouse(ctx, of.ID, func() error { return s.clickHouse.Purge(ctx, of, visitorIDs) })
}
