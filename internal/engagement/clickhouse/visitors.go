package clickhouse

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/internal/workspace/site"
)

func (s *Store) amongVisitors(q *query, visitorIDs []string) string {
	hasher, keys := s.key.Hasher(), make([]uint64, len(visitorIDs))
	for i, id := range visitorIDs {
		keys[i] = visitorKey(hasher, id)
	}
	return "visitor IN " + q.visitors(keys)
}

// Holdings implements erasure.Holder.
func (s *Store) Holdings(ctx context.Context, of *site.Site, visitorIDs []string) (held erasure.Holdings, err error) {
	q := s.query()
	err = q.whole(ctx, "SELECT uniqExact(ts, id) AS held, min(ts), max(ts) FROM $events WHERE "+
		and(q.ofSite(of.ID), s.amongVisitors(q, visitorIDs))+" HAVING held > 0",
		func(r *wire.Reader) { held = erasure.Holdings{Events: r.Int(), First: r.Time(), Last: r.Time()} })
	return held, err
}

// Export implements erasure.Holder.
func (s *Store) Export(ctx context.Context, of *site.Site, visitorIDs []string, w io.Writer) error {
	q, encoder := s.query(), jsontext.NewEncoder(w)
	return q.eachEvent(ctx, and(q.ofSite(of.ID), s.amongVisitors(q, visitorIDs)), func(e *event.Event) error { return e.EncodeForSubject(encoder) })
}

// VisitorsOf implements erasure.Holder. It sends a hash, since ClickHouse logs the text of a query that fails.
func (s *Store) VisitorsOf(ctx context.Context, of *site.Site, personID string) (visitorIDs []string, err error) {
	q, hash := s.query(), sha256.Sum256([]byte(personID))
	err = q.whole(ctx, "SELECT DISTINCT visitor_id FROM $events WHERE "+
		and(q.ofSite(of.ID), "person_id != ''", "SHA256(person_id) = unhex("+q.String(hex.EncodeToString(hash[:]))+")"),
		func(r *wire.Reader) { visitorIDs = append(visitorIDs, r.Text()) })
	return visitorIDs, err
}

// EachVisitor implements erasure.Holder.
func (s *Store) EachVisitor(ctx context.Context, of *site.Site, fn func(visitorID string)) error {
	q := s.query()
	return q.sharded(ctx, "SELECT DISTINCT site, hour, visitor, visitor_id FROM $events WHERE "+q.ofSite(of.ID), func(r *wire.Reader) {
		// Those let ClickHouse find the distinct ones in the order in which they lie, with no memory.
		r.Bytes(4 + 4 + 8)
		fn(r.Text())
	})
}

// EachPerson implements erasure.Holder.
func (s *Store) EachPerson(ctx context.Context, of *site.Site, fn func(personID string)) error {
	q := s.query()
	return q.whole(ctx, "SELECT DISTINCT person_id FROM $events WHERE person_id != '' AND "+q.ofSite(of.ID), func(r *wire.Reader) { fn(r.Text()) })
}
