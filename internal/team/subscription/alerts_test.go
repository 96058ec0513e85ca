package subscription_test

import (
	"strings"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/team/subscription"
	"github.com/dogear/dogear/internal/testkit/storetest"
)

// burst has some readers come a minute ago.
func (f *fixture) burst(path string, count int) {
	f.Visit(f.t, f.site, storetest.Readers{Path: path, Referrer: "news.ycombinator.com", At: f.Now().Add(-time.Minute), Count: count})
}

func TestASurgeIsOneMessage(t *testing.T) {
	f := newFixture(t)
	f.subscribe(subscription.Surges, subscription.Email, "ed@example.com")
	var usual []storetest.Readers
	for back := 1; back <= 8; back++ {
		usual = append(usual, storetest.Readers{Path: "/busy", At: f.Now().Add(-time.Duration(back)*day - 5*time.Minute), Count: 12})
	}
	f.Visit(t, f.site, usual...)
	f.burst("/busy", 45)
	f.burst("/quiet", 29)
	f.expect("under five times the usual, or under 30 views")

	f.burst("/busy", 20)
	mail := f.expect("far above", "blog: “www.example.com/busy” is far above its usual rate")[0]
	if want := "65 views, where it usually has 12. Most came from Hacker News."; !strings.Contains(mail.Text, want) {
		t.Errorf("it lacks %q:\n%s", want, mail.Text)
	}
	f.Advance(50 * time.Minute)
	for _, path := range []string{"/busy", "/a", "/b"} {
		f.burst(path, 40)
	}
	f.expect("within the hour")
	f.Advance(10 * time.Minute)
	f.expect("after it", "blog: 2 pages are far above")
	f.Advance(5 * time.Hour)
	f.burst("/busy", 80)
	f.expect("when it flares up again")
	f.Advance(13 * time.Hour)
	f.burst("/busy", 80)
	f.expect("the next day", "blog: “www.example.com/busy”")
}

func TestALaunchIsNoSurgeUnlessItOutdoesTheSite(t *testing.T) {
	f := newFixture(t)
	f.subscribe(subscription.Surges, subscription.Email, "ed@example.com")
	launch := storetest.Readers{Path: "/new", At: f.Now().Add(-time.Minute), Count: 40, Page: event.Page{PublishedAt: "2026-11-05T11:00:00Z"}}
	f.Visit(t, f.site, launch, storetest.Readers{Path: "/", At: f.Now().Add(-9 * day), Count: 1},
		storetest.Readers{Path: "/", At: f.Now().Add(-7*day + time.Minute), Count: 60})
	f.expect("an ordinary launch")
	f.Visit(t, f.site, launch)
	f.expect("at twice the site's usual", "blog: “www.example.com/new”")
}

func TestASilenceIsOneMessageAndAQuietWeekendIsNone(t *testing.T) {
	f := newFixture(t)
	f.subscribe(subscription.Silence, subscription.Email, "ed@example.com")
	// An intranet has 15 views in each of four hours of a working day.
	work := func(from, to time.Time) {
		var hours []storetest.Readers
		for at := from; at.Before(to); at = at.Add(time.Hour) {
			if weekday := at.Weekday(); at.Hour() >= 10 && at.Hour() < 14 && weekday != time.Saturday && weekday != time.Sunday {
				hours = append(hours, storetest.Readers{Path: "/", At: at, Count: 15})
			}
		}
		f.Visit(t, f.site, hours...)
	}
	f.Advance(4*day - 3*time.Hour)
	work(f.Now().Add(-14*day), f.Now())
	f.expect("on Monday morning")
	f.Advance(2*time.Hour + time.Minute)
	f.expect("an hour into the day")
	f.Advance(time.Hour)
	mail := f.expect("two hours in", "blog: no views since 15:00 on 6 November")[0]
	if !strings.Contains(mail.Text, "a usual week have 30.") {
		t.Errorf("got %s", mail.Text)
	}
	f.Advance(day - 2*time.Hour)
	f.expect("a day later")
	f.burst("/", 1)
	f.expect("when views are back")
	f.Advance(5 * time.Hour)
	f.expect("when they stop again", "blog: no views since 12:00 on 10 November")
}
