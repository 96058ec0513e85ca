package e2e

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/transfer"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/clickhousetest"
	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/site"
)

func withClickHouse(primary *pgtest.Database, url string) dogeartest.Env {
	return dogeartest.On(primary.URL, "DOGEAR_CLICKHOUSE_URL="+url)
}

// pastDays creates the site "blog" with traffic on some days that end before yesterday, and returns those.
func pastDays(t *testing.T, env dogeartest.Env) calendar.Range {
	env.Run(t, "site", "create", "blog")
	today, settings := calendar.DayOf(time.Now(), time.UTC), &site.Site{Zone: time.UTC}
	days := calendar.Range{From: today - 5, To: today - 2}
	var file bytes.Buffer
	storetest.Must(t, transfer.Export(&file, func(yield func([]event.Event, error) bool) {
		yield(slices.Concat(bruteforce.GenerateVisits(storetest.Seeded(1), settings, days, 1200), bruteforce.Generate(storetest.Seeded(2), settings, days, 300)), nil)
	}))
	if out := env.Try(t, file.String(), "import", "--site", "blog", "-"); !strings.Contains(out.Stdout, "Events stored: 1") {
		t.Fatalf("%+v", out)
	}
	return days
}

// everyReport asks each kind of report that takes a range.
func everyReport(t *testing.T, node *dogeartest.Server, days calendar.Range) []string {
	t.Helper()
	const figures = `{ visitors sessions views realReads finishes medianEngagedSeconds engagedSeconds bounceRate actions conversions value }`
	const old = `{ views uniqueVisitors reads50 medianEngagedSeconds shares conversions }`
	var answers []string
	for _, field := range []string{
		`contentPerformance(range: $range) { exact totals ` + old + ` rows { path title contentType metrics ` + old + ` } daily { day metrics ` + old + ` } }`,
		`contentPerformance(range: $range, filter: {country: "DE"}) { totals ` + old + ` }`,
		`breakdown(range: $range, by: COUNTRY) { total rows { label count } }`,
		`arrivalMix(range: $range) { sessions channels { channel sessions sources { label count } } }`,
		`crawlerReads(range: $range) { rows { path botKind hits } }`,
		`referralChains(range: $range) { shares landings conversions trees { token reach } }`,
		`conversions(range: $range) { total byLandingPage { label count } rows { at goal landingPath channel highIntent } }`,
		`explore(range: $range, by: [SOURCE, LOYALTY]) { exact totals ` + figures + ` rows { keys metrics ` + figures + ` } }`,
		`explore(range: $range, by: [AUTHOR], where: [{dimension: COUNTRY, values: ["DE"]}]) { rows { keys metrics ` + figures + ` } }`,
		`funnel(range: $range, steps: [{where: []}, {where: [{dimension: EVENT, values: ["form_submit"]}]}]) { steps { visitors } }`,
		`influence(range: $range, by: SOURCE) { conversions rows { key credit } }`,
		`postGroups(range: $range, by: AUTHOR) { rows { key views finishes } }`,
	} {
		answers = append(answers, node.Query(t, `query($range: DateRange!) { site(slug: "blog") { `+field+` } }`,
			dogeartest.Object{"range": dogeartest.Object{"from": days.From.String(), "to": days.To.String()}}))
	}
	return answers
}

// underLoad sends views of today, each until it is acknowledged. stop returns how many there were.
func underLoad(t *testing.T, node *dogeartest.Server) (stop func() int) {
	ctx, cancel := context.WithCancel(t.Context())
	var senders sync.WaitGroup
	var sent atomic.Int64
	for range 3 {
		senders.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(30 * time.Millisecond) {
				reply, err := node.TryRequest(http.MethodPost, "/api/telemetry/collect", dogeartest.Object{
					"schemaVersion": 1, "site": "blog", "visitorId": fmt.Sprint("reader-", sent.Add(1)),
					"events": []dogeartest.Object{{"type": "pageview", "path": "/now", "ts": time.Now().UnixMilli(), "sessionId": "s"}},
				})
				if err != nil || !strings.Contains(reply.Body, `"accepted":1`) {
					t.Errorf("a beacon during a move: %s, %v", reply.Body, err)
				}
			}
		})
	}
	return func() int {
		cancel()
		senders.Wait()
		return int(sent.Load())
	}
}

func TestASiteMovesToClickHouseAndBackUnderLoad(t *testing.T) {
	t.Parallel()
	primary, database := pgtest.Plain.Empty(t), clickhousetest.New(t)
	days := pastDays(t, dogeartest.On(primary.URL))
	env := withClickHouse(primary, database.URL)
	node := env.Serve(t)
	want, stop := everyReport(t, node, days), underLoad(t, node)
	defer stop()
	expect := func(place string) {
		t.Helper()
		if list := strings.Join(strings.Fields(env.Run(t, "stores", "list")), " "); !strings.HasSuffix(list, "blog "+place) {
			t.Fatalf("want %s: %s", place, list)
		}
		storetest.ExpectSame(t, place, want, everyReport(t, node, days))
	}

	// The first try is killed with its first insert on the way, which lands afterwards.
	proxy := database.Proxy(t)
	_, land := proxy.Hold("events")
	killed := withClickHouse(primary, proxy.URL).Command(t, "stores", "move", "--to", "clickhouse")
	storetest.Must(t, killed.Start())
	dogeartest.Eventually(t, "the move copies", func() bool { return proxy.Held() > 0 })
	storetest.Must(t, killed.Process.Kill())
	_ = killed.Wait() // reports the kill
	expect("postgres being moved to clickhouse")
	land()
	env.Run(t, "stores", "move", "--to", "clickhouse")
	expect("clickhouse left in postgres")
	env.Run(t, "stores", "prune")
	expect("clickhouse -")
	if left := primary.Count(t, `SELECT count(*) FROM events`); left != 0 {
		t.Errorf("Postgres still has %d events", left)
	}
	expectCommandToFail(t, dogeartest.On(primary.URL), "site list", "ClickHouse has the events of blog")

	env.Run(t, "stores", "move", "--to", "postgres", "--site", "blog")
	expect("postgres left in clickhouse")
	env.Run(t, "stores", "prune")
	expect("postgres -")
	sent := stop()
	node.Stop(t)

	node = dogeartest.On(primary.URL).Serve(t)
	node.RollUp(t)
	if stored := primary.Count(t, `SELECT count(*) FROM events WHERE path = '/now'`); stored != sent || database.Count(t, "SELECT count() FROM $events") != 0 {
		t.Errorf("of %d beacons, %d are stored, or ClickHouse is not empty", sent, stored)
	}
	if today := everyReport(t, node, calendar.Range{From: days.To + 1, To: days.To + 3})[0]; !strings.Contains(today, fmt.Sprintf(`"views":%d,"uniqueVisitors":%[1]d`, sent)) {
		t.Errorf("after %d beacons: %s", sent, today)
	}
}

func TestABackupRestoresIntoEitherKindOfStore(t *testing.T) {
	t.Parallel()
	primary, file := pgtest.Plain.Empty(t), filepath.Join(t.TempDir(), "backup.zip")
	source := withClickHouse(primary, clickhousetest.New(t).URL)
	days := pastDays(t, source)
	node := source.Serve(t)
	erase := func(number int) {
		node.Query(t, `mutation($id: String!) { eraseVisitor(site: "blog", visitorId: $id) { id } }`, dogeartest.Object{"id": bruteforce.VisitorID(number)})
		node.RollUp(t)
	}
	erase(1)
	want, exported := everyReport(t, node, days), source.Run(t, "export", "--site", "blog")
	expectCommandToFail(t, dogeartest.On(primary.URL), "backup "+file, "DOGEAR_CLICKHOUSE_URL")
	source.Run(t, "backup", file)

	// Into Postgres alone, and the backup of that into ClickHouse again.
	plain, second, again := dogeartest.On(pgtest.Apache.Empty(t).URL), pgtest.Plain.Empty(t), filepath.Join(t.TempDir(), "again.zip")
	plain.Run(t, "restore", file)
	plain.Run(t, "backup", again)
	expectCommandToFail(t, source.With("DOGEAR_DATABASE_URL="+second.URL), "restore "+again, "ClickHouse already has events")
	spread := withClickHouse(second, clickhousetest.New(t).URL)
	spread.Run(t, "restore", again)
	for name, env := range map[string]dogeartest.Env{"Postgres": plain, "ClickHouse": spread} {
		restored := env.Serve(t)
		storetest.ExpectSame(t, name, want, everyReport(t, restored, days))
		storetest.ExpectSame(t, "the export of "+name, exported, env.Run(t, "export", "--site", "blog"))
		restored.Stop(t)
	}
	if left := second.Count(t, `SELECT count(*) FROM events`); left != 0 {
		t.Errorf("%d events stayed in Postgres", left)
	}

	// Over itself, with a server running: whoever was erased since stays out, and beacons go on.
	erase(2)
	want = everyReport(t, node, days)
	source.Run(t, "restore", "--replace", file)
	storetest.ExpectSame(t, "the restore in place", want, everyReport(t, node, days))
	view(t, node, "reader", "s")
	node.RollUp(t)
	if live := node.Query(t, `{ site(slug: "blog") { live { readers } } }`, nil); !strings.Contains(live, `"readers":1`) {
		t.Error(live)
	}
}

func TestARestoreIntoPostgresCountsTheDaysThatClickHouseHadYetToFreeze(t *testing.T) {
	t.Parallel()
	primary, file := pgtest.Plain.Empty(t), filepath.Join(t.TempDir(), "backup.zip")
	source, then := withClickHouse(primary, clickhousetest.New(t).URL), time.Now().AddDate(0, 0, -40)
	source.Run(t, "site", "create", "blog")
	source.Try(t, fmt.Sprintf(`{"type": "pageview", "ts": %d, "visitorId": "v", "sessionId": "s", "path": "/"}`, then.UnixMilli()), "import", "--site", "blog", "-")
	primary.Exec(t, "UPDATE sites SET retention_days = 30")
	source.Run(t, "backup", file)
	plain, day := dogeartest.On(pgtest.Plain.Empty(t).URL), calendar.DayOf(then, time.UTC).String()
	plain.Run(t, "restore", file)
	got := plain.Serve(t).Query(t, `query($day: DateRange!) { site(slug: "blog") { explore(range: $day) { totals { views } } } }`,
		dogeartest.Object{"day": dogeartest.Object{"from": day, "to": day}})
	if !strings.Contains(got, `"views":1`) {
		t.Error(got)
	}
}

func TestClickHouseIsNotCombinedWithAMirror(t *testing.T) {
	t.Parallel()
	primary := pgtest.Plain.Empty(t)
	both := withClickHouse(primary, clickhousetest.New(t).URL).With("DOGEAR_MIRROR_URL="+primary.URL, "DOGEAR_LISTEN=127.0.0.1:0")
	expectCommandToFail(t, both, "serve", "cannot be combined with DOGEAR_MIRROR_URL")
	expectCommandToFail(t, dogeartest.On(primary.URL), "stores move --to clickhouse", "DOGEAR_CLICKHOUSE_URL (--clickhouse-url): not set")
}
