package storetest

import (
	"slices"
	"testing"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Person is whom Identify names.
var Person = erasure.Subject{ID: "person-7", IsPerson: true}

// Subject is a store under test. It has one site, with some days of events that are not stored yet.
type Subject struct {
	*Services
	Engine
	Erasures *erasure.Service
	Blog     *site.Site
	Days     calendar.Range
	Events   []event.Event
	// seeds is how many a property test tries.
	seeds int
	// another opens a second, empty store of the same kind, with the same key and clock.
	another func(*testing.T) *Services
}

// NewSubject opens a store for the installation in primary.
func NewSubject(t *testing.T, primary *Fixture, open Open) *Subject {
	t.Helper()
	parts, engine := open(t, primary)
	f := &Subject{Services: primary.on(parts), Engine: engine, Erasures: primary.erasuresIn(t, parts.Holder)}
	f.Blog = f.Site(t, "blog", "America/New_York")
	f.Days = f.LastDays(f.Blog, 6)
	f.Events = bruteforce.Generate(Seeded(1), f.Blog, f.Days, 400)
	return f
}

// EventsOf returns those of Events that one visitor sent.
func (f *Subject) EventsOf(visitorID string) []event.Event {
	return slices.DeleteFunc(slices.Clone(f.Events), func(e event.Event) bool { return e.VisitorID != visitorID })
}

// Erase erases someone from Blog, and returns the receipt.
func (f *Subject) Erase(t *testing.T, subject erasure.Subject) *erasure.Erasure {
	t.Helper()
	asked, err := f.Erasures.Erase(t.Context(), f.Blog, subject)
	Must(t, err)
	Must(t, f.Erasures.FinishPending(t.Context()))
	receipt, err := f.Erasures.Get(t.Context(), asked.ID)
	Must(t, err)
	if asked.CompletedAt != nil || receipt.CompletedAt == nil {
		t.Errorf("the erasure was complete at %v when asked for, and at %v when finished", asked.CompletedAt, receipt.CompletedAt)
	}
	return receipt
}

// ExpectGone checks that the visitors are in no table and no report, and cannot be stored again.
func (f *Subject) ExpectGone(t *testing.T, visitorIDs ...string) {
	t.Helper()
	if stored := f.Append(t, f.Events...).Stored; stored != 0 {
		t.Errorf("%d events came back", stored)
	}
	f.ExpectNowhere(t, visitorIDs...)
	f.RollUp(t)
	f.Check(t, f.Blog, f.Days, Without(f.Events, visitorIDs...))
}

// Identify gives one of a visitor's events the id of Person, and returns the events that do not carry it.
func (f *Subject) Identify(visitorID string) (unnamed []event.Event) {
	named := f.EventsOf(visitorID)[0].ID
	for i := range f.Events {
		if e := &f.Events[i]; e.ID == named {
			e.ConsentTier, e.PersonID = 2, Person.ID
		} else {
			unnamed = append(unnamed, *e)
		}
	}
	return unnamed
}

// appending returns work for Stall. receipt may be nil.
func (f *Subject) appending(t *testing.T, receipt *event.Receipt, events ...event.Event) func() error {
	return func() error {
		got, err := f.Parts.Log.Append(t.Context(), events)
		if receipt != nil {
			*receipt = got
		}
		return err
	}
}

// erasing returns work for Stall. It suppresses, and deletes nothing.
func (f *Subject) erasing(t *testing.T, whom erasure.Subject) func() error {
	return func() error {
		_, err := f.Erasures.Erase(t.Context(), f.Blog, whom)
		return err
	}
}
