package clickhouse_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/clickhousetest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/internal/workspace/site"
)

// answers returns, as text, what the suite's brute force does not count: ranges across the horizon, and the small questions.
func (f fixture) answers(t *testing.T, s *site.Site, days calendar.Range) string {
	t.Helper()
	ctx, all := t.Context(), listing.Paging{First: listing.MaxFirst}
	var text strings.Builder
	add := func(answer any, err error) {
		t.Helper()
		must(t, err)
		must(t, json.NewEncoder(&text).Encode(answer))
	}
	for _, q := range []report.ContentQuery{{ContentType: "blog"}, {Path: "/pricing"}, {Search: "title"}} {
		q.Range, q.Order, q.Paging, q.WithContentTypes = days, report.ByReads50, all, true
		got, err := f.Reports.Content(ctx, s, q)
		must(t, err)
		add([]any{bruteforce.Plain(got.Totals), got.ContentTypes, got.Exact}, nil)
		for _, row := range got.Rows {
			add([]any{row.Path, row.Title, bruteforce.Plain(row.Metrics)}, nil)
		}
		add(f.Reports.Breakdown(ctx, s, q.Selection(), content.CTATarget, all))
	}
	for _, by := range [][]explore.Name{{explore.Page}, {"WEEK"}, {"AUTHOR"}} {
		rows, _ := storetest.Explore(t, f.Reports, s, explore.Selection{Range: days}, by...)
		add(rows, nil)
	}
	add(f.Reports.Arrivals(ctx, s, report.ArrivalQuery{Range: days, LandingPath: "/pricing"}))
	add(f.Reports.Crawlers(ctx, s, report.CrawlerQuery{Range: days, Paging: all, AIOnly: true}))
	add(f.Reports.Hosts(ctx, s))
	add(f.Reports.FirstDay(ctx, s))
	add(f.Reports.LiveByHost(ctx, s))
	add(f.Stores.OwnDays(ctx, s, days))
	add(f.Stores.HasReaders(ctx, s))
	add(f.Stores.RecentBots(ctx, s))
	add(f.Stores.TakenForBots(ctx, s))
	views, _, err := f.Reports.DailyViews(ctx, s, days)
	add(views, err)
	live, err := f.Reports.Live(ctx, s)
	add(live, err)
	return text.String() + storetest.Figures(t, f.Reports, s, days)
}

func TestBothStoresAnswerAlikeAcrossTheHorizonAndAfterAnErasure(t *testing.T) {
	t.Parallel()
	primary := storetest.New(t, pgtest.Plain)
	here := primary.Site(t, "here", "Asia/Kathmandu")
	var failing atomic.Bool
	database := clickhousetest.New(t)
	proxy := database.Proxy(t)
	proxy.Rewrite = func(body []byte) []byte {
		if failing.Load() {
			return bytes.Replace(body, []byte("DELETE WHERE"), []byte("DELETE NOTHING"), 1)
		}
		return body
	}
	f := fixture{Spread: storetest.AddClickHouseAt(t, primary, database, proxy, proxy.URL)}
	there, days := f.Site(t, "there", "Asia/Kathmandu"), f.LastDays(here, 5)
	days.To++
	events := slices.Concat(bruteforce.Generate(storetest.Seeded(1), here, days, 500), bruteforce.GenerateVisits(storetest.Seeded(2), here, days, 400))
	for _, s := range []*site.Site{here, there} {
		for i := range events {
			events[i].SiteID = s.ID
		}
		f.Append(t, events...)
	}
	f.RollUp(t)
	compare := func(when string) {
		t.Helper()
		storetest.ExpectSame(t, when, strings.Split(f.answers(t, here, days), "\n"), strings.Split(f.answers(t, there, days), "\n"))
	}
	compare("with no day frozen")
	f.Advance(calendar.DefaultRetention - 3*day)
	must(t, f.Stores.Expire(t.Context()))
	compare("with some days frozen")
	// In ClickHouse the first try fails at its first delete, after Postgres has changed the frozen days.
	f.erase(t, here, erasure.Subject{ID: bruteforce.VisitorID(1)})
	_, err := f.Erasures(t).Erase(t.Context(), there, erasure.Subject{ID: bruteforce.VisitorID(1)})
	must(t, err)
	failing.Store(true)
	expectFailure(t, f.Erasures(t).FinishPending(t.Context()), "SYNTAX_ERROR")
	failing.Store(false)
	f.erase(t, there)
	compare("after an erasure")
	f.Advance(6 * day)
	must(t, f.Stores.Expire(t.Context()))
	compare("with all days frozen")
	f.ExpectNowhere(t, "visitor-")
	if tables := f.Database.TablesWhere(t, "true", &wire.Args{}); len(tables) > 0 {
		t.Errorf("%v have rows past retention", tables)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	texts := []string{`'); DROP TABLE events; --`, `\`, `\'`, `{p0:String}`, "$events", "%_.*(", "ÄÖ ünï", "İstanbul", "ΟΔΟΣ"}
	var events []event.Event
	for i, text := range texts {
		e := storetest.Pageview(f.blog, text, f.Now().Add(-day))
		e.VisitorID, e.Path, e.Props = fmt.Sprint(i), "/"+text, event.PropsOf(map[string]string{text: text})
		events = append(events, e)
	}
	f.Append(t, events...)
	f.RollUp(t)
	for _, text := range texts {
		f.blog = f.AddGoal(t, f.blog, text, storetest.Is(explore.Page, "/"+text))
		contains, property := storetest.Is(explore.Page, strings.ToUpper(text)), storetest.Is(explore.Property, text)
		contains.Op, property.Property = explore.Contains, &text
		of := explore.Selection{Range: f.LastDays(f.blog, 2), Where: []explore.Condition{contains}}
		if rows, _ := storetest.Explore(t, f.Reports, f.blog, of, explore.Page); rows["/"+text]["views"] != int64(1) {
			t.Errorf("the pages that contain %q are %v", text, rows)
		}
		of.Where, of.Goal = []explore.Condition{property}, &text
		rows, _ := storetest.Explore(t, f.Reports, f.blog, of, explore.Goal, explore.PropertyNamed(text))
		if len(rows) != 2 || rows[text+" "+text]["conversions"] != int64(1) {
			t.Errorf("the goal and property %q give %v", text, rows)
		}
	}
}

// Their addresses are several times what one parameter may be.
func TestAuthorsOfManyPagesAreCounted(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	events := make([]event.Event, 3000)
	for i := range events {
		events[i] = storetest.Pageview(f.blog, fmt.Sprint(i), f.Now().Add(-day+time.Duration(i)*time.Second))
		events[i].VisitorID, events[i].Path = fmt.Sprint(i%100), fmt.Sprint("/", strings.Repeat("long-", 30), i)
		events[i].Page = event.Page{Authors: []string{fmt.Sprint("Desk ", i%3)}}.Encode()
	}
	f.Append(t, events...)
	f.RollUp(t)
	of := explore.Selection{Range: f.LastDays(f.blog, 2), Where: []explore.Condition{storetest.Is("AUTHOR", "Desk 0", "Desk 1")}}
	if rows, _ := storetest.Explore(t, f.Reports, f.blog, of, "AUTHOR"); len(rows) != 3 || rows["Desk 1"]["views"] != int64(1000) {
		t.Errorf("the rows are %v", rows)
	}
}

func TestTheMostGoalsFitOneStatementWithTheMostConditions(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.Append(t, storetest.Pageview(f.blog, "1", f.Now().Add(-day)))
	f.RollUp(t)
	others := func(number, count int, scope explore.Scope) (where []explore.Condition) {
		for i := range count {
			where = append(where, explore.Condition{Dimension: explore.Page, Op: explore.IsNot, Scope: scope, Values: []string{fmt.Sprint("/", number, "/", i)}})
		}
		return where
	}
	for i := range explore.MaxGoals {
		f.blog = f.AddGoal(t, f.blog, fmt.Sprint("Goal ", i), others(i, 5, explore.EventScope)...)
	}
	of := explore.Selection{Range: f.LastDays(f.blog, 2), Where: others(-1, explore.MaxConditions, explore.VisitorScope)}
	if rows, _ := storetest.Explore(t, f.Reports, f.blog, of, explore.Goal); rows["Goal 59"]["conversions"] != int64(1) {
		t.Errorf("the rows are %v", rows)
	}
}
