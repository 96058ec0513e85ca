package clickhouse_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/names"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/erasure"
)

// timeOut runs work until the proxy holds one of its inserts into a table, and gives up on it. land lets that insert go on.
func (f fixture) timeOut(t *testing.T, table string, work func(context.Context) error) (land func()) {
	t.Helper()
	pass, land := f.Proxy.Hold(table)
	ctx, giveUp := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- work(ctx) }()
	for f.Proxy.Held() == 0 {
		time.Sleep(time.Millisecond)
	}
	pass()
	if giveUp(); <-done == nil {
		t.Fatal("work succeeded without its insert")
	}
	return land
}

func (f fixture) appending(events ...event.Event) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := f.Stores.Append(ctx, events)
		return err
	}
}

func TestAnInsertThatTimedOutCannotLandAfterAnErasure(t *testing.T) {
	t.Parallel()
	for _, table := range []string{"events", "folded_rows", "page_facts", "visitor_days"} {
		t.Run(table, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			view := storetest.Pageview(f.blog, "1", f.Now())
			view.Title, view.Path = "Prices for Jo", "/their-own-page"
			work := f.appending(view)
			if table != "events" {
				f.Append(t, view)
				work = f.Stores.RollUp
			}
			land := f.timeOut(t, table, work)
			f.erase(t, f.blog, erasure.Subject{ID: view.VisitorID})
			land()
			f.RollUp(t)
			f.ExpectNowhere(t, view.VisitorID, "for Jo", "their-own")
		})
	}
}

func TestAnInsertThatTimedOutCannotBringAnErasedPersonOrADeletedSite(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	view := storetest.Pageview(f.blog, "1", f.Now())
	view.ConsentTier, view.PersonID = 2, storetest.Person.ID
	land := f.timeOut(t, "events", f.appending(view))
	f.erase(t, f.blog, storetest.Person)
	land()
	f.ExpectNowhere(t, view.VisitorID, view.PersonID)

	land = f.timeOut(t, "events", f.appending(storetest.Pageview(f.blog, "2", f.Now())))
	must(t, f.Sites.Delete(t.Context(), f.blog.Slug))
	must(t, f.Stores.PurgeDeletedSites(t.Context()))
	land()
	f.ExpectNoRowsOf(t, f.blog.ID)
}

// This is also the control of the two above: with no erasure, such an insert does land.
func TestAnInsertThatLandsLateIsFoldedAndCountsOnceWithItsRetry(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	days := f.LastDays(f.blog, 1)
	retried, forgotten := storetest.Pageview(f.blog, "1", days.From.Start(time.UTC)), storetest.Pageview(f.blog, "2", days.From.Start(time.UTC))
	forgotten.VisitorID = "another"
	land := f.timeOut(t, "events", f.appending(retried, forgotten))
	f.Append(t, retried)
	f.RollUp(t)
	f.Check(t, f.blog, days, []event.Event{retried})
	land()
	f.RollUp(t)
	f.Check(t, f.blog, days, []event.Event{retried, forgotten})
}

func TestErasuresShareOneMutationAndKeepTheirOwnReceipts(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	days := f.LastDays(f.blog, 2)
	events := bruteforce.Generate(storetest.Seeded(1), f.blog, days, 300)
	f.Append(t, events...)
	f.RollUp(t)
	var subjects []erasure.Subject
	var ids []string
	for i := range 5 {
		subjects, ids = append(subjects, erasure.Subject{ID: bruteforce.VisitorID(i)}), append(ids, bruteforce.VisitorID(i))
	}
	for i, receipt := range f.erase(t, f.blog, subjects...) {
		if want := len(events) - len(storetest.Without(events, ids[i])); receipt.RowsDeleted != int64(want) || want == 0 {
			t.Errorf("receipt %d counts %d rows of %d", i, receipt.RowsDeleted, want)
		}
	}
	if mutations := f.Database.Count(t, "SELECT count()"+f.Database.System("mutations")+" AND table = 'events'"); mutations != 1 {
		t.Errorf("five erasures took %d mutations of the events", mutations)
	}
	f.ExpectNowhere(t, ids...)
	f.Check(t, f.blog, days, storetest.Without(events, ids...))
}

func TestAReceiptWaitsForTheOldPartsToGo(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	view := storetest.Pageview(f.blog, "1", f.Now())
	f.Append(t, view)
	f.Database.Exec(t, "ALTER TABLE $events MODIFY SETTING old_parts_lifetime = 600")
	erasures := f.Erasures(t)
	_, err := erasures.Erase(t.Context(), f.blog, erasure.Subject{ID: view.VisitorID})
	must(t, err)
	done := make(chan error, 1)
	go func() { done <- erasures.FinishPending(t.Context()) }()
	for f.Database.Count(t, "SELECT count() FROM $events") > 0 {
		time.Sleep(10 * time.Millisecond)
	}
	select {
	case err := <-done:
		t.Fatalf("the erasure ended while a part on disk had the visitor: %v", err)
	case <-time.After(time.Second):
	}
	f.Database.Exec(t, "ALTER TABLE $events MODIFY SETTING old_parts_lifetime = 0")
	must(t, <-done)
	if left := f.Database.Count(t, "SELECT sum(rows)"+f.Database.System("parts")+" AND table = 'events'"); left != 0 {
		t.Errorf("parts with %d rows are left", left)
	}
}

func TestErasureTakesTheNamesThatNobodyElseUsed(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	named := func(visitor, name string) event.Event {
		e := storetest.Pageview(f.blog, visitor+name, f.Now())
		e.VisitorID, e.Type, e.Name, e.Props = visitor, event.Custom, name, event.PropsOf(map[string]string{name + "-prop": "1"})
		return e
	}
	_, err := f.Stores.Intake().Append(t.Context(), []event.Event{named("goes", "secret"), named("goes", "common"), named("stays", "common")})
	must(t, err)
	f.erase(t, f.blog, erasure.Subject{ID: "goes"})
	list, err := f.Primary.Store.Names(t.Context(), f.blog)
	must(t, err)
	storetest.ExpectSame(t, "names", "[common] [common-prop]", fmt.Sprint(list.Names(names.Event, true), list.Names(names.Property, true)))
	f.ExpectNowhere(t, "secret")
}
