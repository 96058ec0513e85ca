package storetest

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/engagement/dailyid"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/workspace/site"
)

// DailyView returns what a node that has just started makes of a view that names no visitor.
func (f *Fixture) DailyView(t testing.TB, of *site.Site, agent string, at time.Time) []event.Event {
	t.Helper()
	salts := dailyid.Salts{Load: f.Store.DailySalt}
	reader, err := salts.Reader(t.Context(), of, f.Now(), netip.MustParseAddr("192.0.2.1"), agent)
	Must(t, err)
	beacon, err := event.ParseBeacon(fmt.Appendf(nil, `{"schemaVersion":1,"events":[{"type":"pageview","path":"/a","ts":%d}]}`, at.UnixMilli()))
	Must(t, err)
	source := event.SourceOf(of)
	source.OwnSessions, source.Reader, source.Agent.Device = true, reader, "unknown"
	events, _ := beacon.Events(source, f.Now())
	return events
}
