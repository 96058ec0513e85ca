package storetest

import (
	"crypto/rand"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Readers describes some who each come once, for one page.
type Readers struct {
	Path, Title, Referrer string
	Page                  event.Page
	At                    time.Time
	// Count came, of whom Finishing read to the end. Of those, Converting then sent the form "demo".
	Count, Finishing, Converting int
}

// Events returns what they did on a site.
func (r Readers) Events(s *site.Site) (events []event.Event) {
	for i := range r.Count {
		base := Pageview(s, "", r.At.Add(time.Duration(i)*time.Millisecond))
		base.VisitorID, base.Path, base.Host = rand.Text(), r.Path, "www.example.com"
		add := func(kind event.Type, fill func(*event.Event)) {
			e := base
			e.ID, e.Type, base.At = event.NewID(rand.Text()), kind, base.At.Add(time.Second)
			fill(&e)
			events = append(events, e)
		}
		add(event.Pageview, func(e *event.Event) { e.Title, e.ReferrerHost, e.Page = r.Title, r.Referrer, r.Page.Encode() })
		if i < r.Finishing {
			add(event.ReadDepth, func(e *event.Event) { e.Depth = 100 })
			add(event.EngagedTime, func(e *event.Event) { e.EngagedMs = 30_000 })
		}
		if i < r.Converting {
			add(event.FormSubmit, func(e *event.Event) { e.Target = "demo" })
		}
	}
	return events
}

// Visit stores what some readers did, and rolls it up.
func (f *Services) Visit(t testing.TB, s *site.Site, groups ...Readers) {
	t.Helper()
	var events []event.Event
	for _, readers := range groups {
		events = append(events, readers.Events(s)...)
	}
	f.Append(t, events...)
	f.RollUp(t)
}
