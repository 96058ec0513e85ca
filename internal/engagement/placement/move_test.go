package placement_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/history"
	"github.com/dogear/dogear/internal/engagement/placement"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/engagement/transfer"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/internal/workspace/site"
)

const day = 24 * time.Hour

var must = storetest.Must

// fixture has a site that was in Postgres before there was a ClickHouse.
type fixture struct {
	*storetest.Spread
	blog     *site.Site
	erasures *erasure.Service
	days     calendar.Range
	events   []event.Event
}

func newFixture(t *testing.T) *fixture {
	primary := storetest.New(t, pgtest.Plain)
	f := &fixture{blog: primary.Site(t, "blog", "America/New_York")}
	f.Spread = storetest.AddClickHouse(t, primary)
	f.erasures, f.days = f.Erasures(t), f.LastDays(f.blog, 4)
	f.events = bruteforce.Generate(storetest.Seeded(1), f.blog, f.days, 500)
	return f
}

func (f *fixture) work() placement.Move {
	return placement.Move{Site: f.blog, FinishErasures: f.erasures.FinishPending}
}

func (f *fixture) move(t *testing.T, to store.Kind) {
	t.Helper()
	_, err := f.Stores.MoveTo(t.Context(), to, f.work())
	must(t, err)
	f.expectPlace(t, to, store.Left)
}

func (f *fixture) prune(t *testing.T) {
	t.Helper()
	if pruned, err := f.Stores.Prune(t.Context(), f.work()); err != nil || !pruned {
		t.Fatal(pruned, err)
	}
}

func (f *fixture) expectPlace(t *testing.T, home store.Kind, other store.Copy) {
	t.Helper()
	place, err := f.Stores.PlaceOf(t.Context(), f.blog.ID)
	must(t, err)
	storetest.ExpectSame(t, "the place", store.Place{Home: home, Other: other}, place)
}

// interrupt starts a move, and ends it after its first copy.
func (f *fixture) interrupt(t *testing.T, to store.Kind) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	move := f.work()
	move.Copied = func(int64) { cancel() }
	if _, err := f.Stores.MoveTo(ctx, to, move); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	f.expectPlace(t, to.Other(), store.Filling)
	f.Primary.AwaitNoLocks(t)
}

func (f *fixture) erase(t *testing.T, visitorID string) {
	t.Helper()
	_, err := f.erasures.Erase(t.Context(), f.blog, erasure.Subject{ID: visitorID})
	must(t, err)
	must(t, f.erasures.FinishPending(t.Context()))
	f.events = storetest.Without(f.events, visitorID)
	f.ExpectNowhere(t, visitorID)
}

func TestAnInterruptedMoveKeepsBothStoresWholeAndErasesFromBoth(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	late := f.events[400:]
	f.events = f.events[:400:400]
	f.Append(t, f.events...)
	f.interrupt(t, store.ClickHouse)
	if _, err := f.Stores.Prune(t.Context(), f.work()); err == nil || !strings.Contains(err.Error(), "was not finished") {
		t.Errorf("a prune during a move: %v", err)
	}
	f.Append(t, late[:50]...)
	f.events = append(f.events, late[:50]...)
	f.erase(t, bruteforce.VisitorID(1))
	f.RollUp(t)
	f.Check(t, f.blog, f.days, f.events)

	f.move(t, store.ClickHouse)
	f.Check(t, f.blog, f.days, f.events)
	if left := f.Primary.Count(t, "SELECT count(*) FROM events"); left != len(f.events) {
		t.Errorf("Postgres still has %d events of %d", left, len(f.events))
	}
	f.Append(t, late[50:]...)
	f.events = append(f.events, storetest.Without(late[50:], bruteforce.VisitorID(1))...)
	f.erase(t, bruteforce.VisitorID(2))

	// Onto the copy that was left, which lacks the latest events.
	f.interrupt(t, store.Postgres)
	f.move(t, store.ClickHouse)
	f.move(t, store.Postgres)
	f.Check(t, f.blog, f.days, f.events)
	f.prune(t)
	f.expectPlace(t, store.Postgres, store.Empty)
	if tables := f.Database.TablesWhere(t, "true", &wire.Args{}); len(tables) > 0 {
		t.Errorf("ClickHouse still has rows in %v", tables)
	}
	f.Check(t, f.blog, f.days, f.events)
}

func TestHistoryStaysWhoeverFreezesTheNextDay(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for i := range f.events {
		// A session that spans the horizon arrives again after a move.
		f.events[i].SessionID += calendar.DayOf(f.events[i].At, f.blog.Zone).String()
	}
	f.Append(t, f.events...)
	f.RollUp(t)
	byDay := func() map[string]report.Figures {
		rows, _ := storetest.Explore(t, f.Reports, f.blog, explore.Selection{Range: f.days}, "DAY", "SOURCE")
		delete(rows, "totals")
		return rows
	}
	want, wantByDay := storetest.Figures(t, f.Reports, f.blog, f.days), byDay()
	f.Advance(calendar.DefaultRetention - 5*day)
	for i, step := range []func(){
		func() { f.move(t, store.ClickHouse) }, func() { f.prune(t) }, func() { f.interrupt(t, store.Postgres) }, func() { f.move(t, store.Postgres) },
	} {
		f.Advance(day)
		must(t, f.Stores.Expire(t.Context()))
		step()
		storetest.ExpectSame(t, fmt.Sprint("the figures after step ", i), want, storetest.Figures(t, f.Reports, f.blog, f.days))
		storetest.ExpectSame(t, fmt.Sprint("the days after step ", i), wantByDay, byDay())
		if tables := f.Primary.TablesHolding(t, "visitor-"); i == 1 && len(tables) > 0 {
			t.Errorf("after the prune, %v of Postgres name a visitor", tables)
		}
	}
}

func TestAMoveStopsIfTheFiguresDiffer(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.Append(t, f.events...)
	f.move(t, store.ClickHouse)
	f.move(t, store.Postgres)
	f.Database.Exec(t, "TRUNCATE TABLE $folded_rows")
	if _, err := f.Stores.MoveTo(t.Context(), store.ClickHouse, f.work()); err == nil || !strings.Contains(err.Error(), "the stores differ on "+f.days.From.String()) {
		t.Error(err)
	}
	f.expectPlace(t, store.Postgres, store.Filling)
	f.Check(t, f.blog, f.days, f.events)
}

func TestAnImportIntoClickHouseIsUndoneInBothStores(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.Append(t, f.events...)
	f.move(t, store.ClickHouse)
	earlier := calendar.Range{From: f.days.From - 2, To: f.days.From}
	imported := bruteforce.GenerateVisits(storetest.Seeded(2), f.blog, earlier, 200)
	for i := range imported {
		imported[i].VisitorID += "-imported"
	}
	var file bytes.Buffer
	must(t, transfer.Export(&file, func(yield func([]event.Event, error) bool) { yield(imported, nil) }))
	in, err := history.OpenStream("export", &file)
	must(t, err)
	defer in.Close()
	service := &history.Service{Pool: f.Primary.Pool, Store: f.Stores, Now: f.Now}
	im, err := service.Run(t.Context(), history.Request{Site: f.blog, Format: history.FormatNamed("jsonl"), Input: in})
	must(t, err)
	own, err := f.Stores.OwnDays(t.Context(), f.blog, earlier)
	onOwnDay := f.Database.Count(t, fmt.Sprint("SELECT count() FROM $events WHERE import_id != 0 AND toUnixTimestamp(ts) >= ", f.days.From.Start(f.blog.Zone).Unix()))
	if must(t, err); im.Events == 0 || onOwnDay != 0 || len(own) != 3 {
		t.Fatalf("the import has %d events, %d on the site's own day, and left %d days with visitors", im.Events, onOwnDay, len(own))
	}
	f.move(t, store.Postgres)
	f.move(t, store.ClickHouse)
	_, err = service.Undo(t.Context(), f.blog, im.ID)
	must(t, err)
	f.ExpectNowhere(t, "-imported")
	f.Check(t, f.blog, calendar.Range{From: earlier.From, To: f.days.To}, f.events)
}
