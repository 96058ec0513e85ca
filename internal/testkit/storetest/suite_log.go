package storetest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/collect"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/workspace/site"
)

// received returns what the collector makes, at that time, of one beacon with that ts.
func received(t *testing.T, s *site.Site, sent, at time.Time) []event.Event {
	beacon, err := event.ParseBeacon(fmt.Appendf(nil,
		`{"schemaVersion":1,"visitorId":"v","events":[{"type":"pageview","ts":%d,"sessionId":"s","path":"/"}]}`, sent.UnixMilli()))
	Must(t, err)
	events, _ := beacon.Events(event.Source{SiteID: s.ID}, at)
	return events
}

func testARetryIsStoredOnceWhateverItsClock(t *testing.T, f *Subject) {
	s := f.Site(t, "site", "UTC")
	for name, c := range map[string]struct{ ahead, retryAfter time.Duration }{
		"right":                 {0, time.Minute},
		"in 1970":               {-time.Since(time.Unix(0, 0)), 30 * time.Hour},
		"a year ahead":          {365 * 24 * time.Hour, time.Second},
		"ahead, then in time":   {10 * time.Minute, 8 * time.Minute},
		"ahead, then right":     {time.Hour, time.Hour},
		"ahead, then too old":   {time.Hour, 100 * time.Hour},
		"in time, then too old": {-72*time.Hour + time.Second, 2 * time.Second},
		"right, then too old":   {0, 100 * time.Hour},
	} {
		f.Advance(time.Millisecond) // each case is another event
		sent := f.Now().Add(c.ahead)
		first := f.Append(t, received(t, s, sent, f.Now())...).Stored
		f.Advance(c.retryAfter)
		second := f.Append(t, received(t, s, sent, f.Now())...).Stored
		f.Advance(time.Second)
		if third := f.Append(t, received(t, s, sent, f.Now())...).Stored; first != 1 || second+third != 0 {
			t.Errorf("%s: three tries stored %d, %d and %d events", name, first, second, third)
		}
	}
}

// Two tries with a wrong clock get different times. The second must wait for the
// pin of the first, which has not committed when the second begins.
func testTwoTriesAtOnceAreStoredOnce(t *testing.T, f *Subject) {
	s := f.Site(t, "site", "UTC")
	for i, sent := range []time.Time{time.Unix(0, 0), f.Now().Add(-collect.MaxBehind), f.Now().Add(collect.MaxAhead + time.Millisecond)} {
		release := f.Pause(t, AppendWrites)
		finishFirst := f.Stall(t, 1, f.appending(t, nil, received(t, s, sent, f.Now())...))
		finishSecond := f.Stall(t, 2, f.appending(t, nil, received(t, s, sent, f.Now().Add(time.Second))...))
		release()
		finishFirst()
		finishSecond()
		if stored := len(f.keys(t, s)); stored != i+1 {
			t.Fatalf("sent at %s: %d events are stored, not %d", sent, stored, i+1)
		}
	}
}

func testTheLogGivesBackWhatItTook(t *testing.T, f *Subject) {
	neighbour := f.Site(t, "other", "UTC")
	f.Append(t, slices.Concat(f.Events, bruteforce.Generate(Seeded(2), neighbour, f.Days, 50))...)

	keys := f.keys(t, f.Blog)
	if len(keys) != len(f.Events) || !slices.IsSortedFunc(keys, store.Key.Compare) {
		t.Fatalf("%d events have %d keys, or those are out of order", len(f.Events), len(keys))
	}
	stored, err := f.Parts.Log.EventsAt(t.Context(), f.Blog.ID, keys)
	Must(t, err)
	byID := func(a, b event.Event) int { return a.ID.Compare(b.ID) }
	ExpectSame(t, "events", slices.SortedFunc(slices.Values(f.Events), byID), slices.SortedFunc(slices.Values(stored), byID))

	want, got := map[int64]int64{}, map[int64]int64{}
	for _, e := range f.Events {
		want[e.At.Truncate(15*time.Minute).Unix()]++
	}
	start, end := f.Days.Bounds(f.Blog.Zone)
	counts, err := f.Parts.Log.Counts(t.Context(), start, end)
	Must(t, err)
	for _, count := range counts {
		if count.SiteID == f.Blog.ID {
			got[count.StartAt.Unix()] += count.Events
		}
	}
	ExpectSame(t, "counts", want, got)

	var inOrder []event.Event
	for page, err := range f.Parts.Log.EventsBetween(t.Context(), f.Blog.ID, keys[10].At, keys[len(keys)-10].At) {
		Must(t, err)
		inOrder = append(inOrder, page...)
	}
	stored = slices.DeleteFunc(stored, func(e event.Event) bool { return e.At.Before(keys[10].At) || !e.At.Before(keys[len(keys)-10].At) })
	slices.SortFunc(stored, func(a, b event.Event) int { return cmp.Or(a.At.Compare(b.At), a.ID.Compare(b.ID)) })
	ExpectSame(t, "the events between two times", stored, inOrder)

	checksums := map[int64]int64{}
	for _, e := range f.Events {
		checksums[e.At.Truncate(15*time.Minute).Unix()] += int64(binary.BigEndian.Uint32(e.ID[:]))
	}
	digests, err := f.Parts.Log.Digests(t.Context(), f.Blog.ID, start, end)
	Must(t, err)
	for _, digest := range digests {
		ExpectSame(t, "a digest", [2]int64{want[digest.StartAt.Unix()], checksums[digest.StartAt.Unix()]}, [2]int64{digest.Events, digest.Checksum})
	}
	ExpectSame(t, "the digests", len(want), len(digests))
}

// keys returns all those of a site, and reads them in several pages.
func (f *Subject) keys(t *testing.T, s *site.Site) (keys []store.Key) {
	t.Helper()
	for after := (store.Key{At: time.Unix(0, 0)}); ; after = keys[len(keys)-1] {
		page, err := f.Parts.Log.Keys(t.Context(), s.ID, after, f.Now().Add(time.Hour), 64)
		if Must(t, err); len(page) == 0 {
			return keys
		}
		keys = append(keys, page...)
	}
}
