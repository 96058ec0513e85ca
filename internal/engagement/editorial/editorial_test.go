package editorial

import (
	"testing"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
)

// now is a Thursday, eleven days after Berlin left summer time.
var (
	berlin, _ = time.LoadLocation("Europe/Berlin")
	now       = time.Date(2026, time.November, 5, 12, 30, 0, 0, berlin)
)

const day = 24 * time.Hour

// siteOf returns the clock of a site whose first visitor came that many days ago.
func siteOf(days int) Clock {
	return NewClock(now, berlin, calendar.Retention{}.Horizon(now, berlin), new(calendar.DayOf(now, berlin)-calendar.Day(days)))
}

// see gives a counter views of one post.
func see(counter explore.ViewCounter, post, views int, at time.Time) {
	for i := range views {
		counter.Add(&explore.View{Post: post, Count: 1, At: at, Finished: i%2 == 0})
	}
}

func TestTheFirstWholeDayFollowsTheSitesFirstAndTheHorizon(t *testing.T) {
	for name, c := range map[string]struct {
		clock Clock
		want  string
	}{
		"no data":     {NewClock(now, berlin, calendar.Retention{}.Horizon(now, berlin), nil), "2026-11-06"},
		"a new site":  {siteOf(3), "2026-11-03"},
		"an old site": {siteOf(400), "2026-08-08"},
	} {
		if got := c.clock.FirstWholeDay.String(); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
