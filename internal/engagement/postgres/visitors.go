package postgres

import (
	"context"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Holdings sums up some visitors' raw events.
func (s *Store) Holdings(ctx context.Context, of *site.Site, visitorIDs []string) (held erasure.Holdings, err error) {
	err = db.Read(ctx, s.pool, func(tx *db.Tx) error {
		days, err := tx.VisitorEventDays(ctx, of.ID, visitorIDs)
		for _, day := range days {
			held = erasure.Holdings{Events: held.Events + day.Events, First: days[0].FirstAt.UTC(), Last: day.LastAt.UTC()}
		}
		return err
	})
	return held, err
}

// Export implements erasure.Holder.
func (s *Store) Export(ctx context.Context, of *site.Site, visitorIDs []string, w io.Writer) error {
	encoder := jsontext.NewEncoder(w)
	var writeErr error
	err := db.New(s.pool).VisitorEventListEach(ctx, of.ID, visitorIDs, func(row *db.Event) {
		if e := eventFromRow(row); writeErr == nil {
			writeErr = e.EncodeForSubject(encoder)
		}
	})
	if err != nil {
		return err
	}
	return writeErr
}

// VisitorsOf returns the visitors who carried that person id.
func (s *Store) VisitorsOf(ctx context.Context, of *site.Site, personID string) ([]string, error) {
	return db.New(s.pool).VisitorListOfPerson(ctx, of.ID, personID)
}

// EachVisitor names every visitor of a site.
func (s *Store) EachVisitor(ctx context.Context, of *site.Site, fn func(visitorID string)) error {
	return db.Read(ctx, s.pool, func(tx *db.Tx) error { return tx.VisitorListEach(ctx, of.ID, fn) })
}

// Suppressed returns those of a site's visitors for whom nothing may be written.
func (s *Store) Suppressed(ctx context.Context, siteID int32, visitorIDs []string) (ids map[string]bool, err error) {
	err = db.Read(ctx, s.pool, func(tx *db.Tx) error {
		ids, err = erasure.Suppressed(ctx, tx, s.key, siteID, visitorIDs)
		return err
	})
	return ids, err
}

// Suppressions returns the hashes of a site's suppressed visitors, in order.
func (s *Store) Suppressions(ctx context.Context, siteID int32) ([][]byte, error) {
	return db.New(s.pool).SuppressionList(ctx, siteID)
}

// Suppress keeps the visitors with these hashes out of this store, for good.
func (s *Store) Suppress(ctx context.Context, siteID int32, hashes [][]byte) error {
	return db.Write(ctx, s.pool, func(tx *db.Tx) error {
		_, err := erasure.Suppress(ctx, tx, siteID, hashes)
		return err
	})
}
