package postgres_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
)

func TestARollupAnalysesALargeTableOfEventsThatHasNoStatistics(t *testing.T) {
	pgtest.EachEdition(t, func(t *testing.T, server pgtest.Server) {
		f := storetest.New(t, server)
		blog := f.Site(t, "blog", "UTC")
		f.Exec(t, `ALTER TABLE events SET (autovacuum_enabled = false)`)
		for _, step := range []struct{ events, analysed int }{{10, 0}, {5000, 1}} {
			events := make([]event.Event, step.events)
			for i := range events {
				id := fmt.Sprint(step.events, "-", i)
				events[i] = event.Event{
					SiteID: blog.ID, ID: event.NewID(id), At: f.Now(), Type: event.Pageview, VisitorID: id, SessionID: id, Path: "/" + strings.Repeat("a", 1000),
				}
			}
			f.Append(t, events...)
			f.RollUp(t)
			storetest.ExpectSame(t, "the tables with statistics", step.analysed, f.Count(t, `SELECT count(*) FROM pg_statistic
				WHERE starelid = (SELECT tableoid FROM events LIMIT 1) AND staattnum = 1`))
		}
	})
}
