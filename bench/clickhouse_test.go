package bench

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/testkit/clickhousetest"
	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

var growTime = flag.Duration("grow", 30*time.Minute, "how long ClickHouse's larger history takes to import; 0 leaves it out")

func BenchmarkClickHouse(b *testing.B) {
	for _, c := range []ingestCase{
		{name: "Batches of 32 from 32", shape: inRows(32), events: 32, connections: 32},
		{name: "Batches of 32 from 256", shape: inRows(32), events: 32, connections: 256},
		{name: "Visits from 2000", shape: interleaved, events: 1, connections: 2000},
	} {
		b.Run(c.name, c.againstPostgres)
	}
	var took time.Duration
	b.Run("History", func(b *testing.B) { took = measureClickHouse(b, *historyEvents) })
	if *growTime > 0 && took > 0 {
		b.Run("Grown", func(b *testing.B) {
			measureClickHouse(b, int(float64(*historyEvents)*growTime.Seconds()/took.Seconds()))
		})
	}
}

func withClickHouse(b *testing.B) (*pgtest.Database, *clickhousetest.Database, dogeartest.Env) {
	d, there := database(b), clickhousetest.New(b)
	return d, there, dogeartest.On(d.URL, "DOGEAR_CLICKHOUSE_URL="+there.URL)
}

// againstPostgres runs the load on each store in turn, with the rollup running, and then on ClickHouse without it.
func (c ingestCase) againstPostgres(b *testing.B) {
	figures := map[string][]float64{}
	for range *rounds {
		var here map[string]float64
		b.Run("postgres", func(b *testing.B) { here = c.collect(b) })
		there, alone := c.onClickHouse(b, "clickhouse"), c.onClickHouse(b, "collector", collectorAlone)
		there["alone, times rate"], there["alone, CPU"], there["alone, server"] = alone["rate"]/here["rate"], alone["CPU"], alone["server"]
		there["times rate"], there["times CPU"], there["its rate"], there["its lag"] = there["rate"]/here["rate"], there["CPU"]/here["CPU"], here["rate"], here["lag"]
		for name, value := range there {
			figures[name] = append(figures[name], value)
		}
	}
	middle := func(name string) float64 { return slices.Sorted(slices.Values(figures[name]))[*rounds/2] }
	figure(c.name, "%.0f events/s, %.2f times Postgres (%.0f/s) of %.2f, p99 %.0f ms, at most %.0f MB",
		middle("rate"), middle("times rate"), middle("its rate"), figures["times rate"], middle("p99"), slices.Max(figures["MB"]))
	figure("  until reports have caught up", "%.1f s more (Postgres %.1f), %.0f µs of CPU an event, %.2f times Postgres's: %.0f the server's and %.0f the generator's",
		middle("lag"), middle("its lag"), middle("CPU"), middle("times CPU"), middle("server"), middle("generator"))
	figure("  on a collector alone, with no rollup", "%.2f times Postgres with one, %.0f µs of CPU an event: %.0f the server's",
		middle("alone, times rate"), middle("alone, CPU"), middle("alone, server"))
}

func (c ingestCase) onClickHouse(b *testing.B, name string, settings ...string) map[string]float64 {
	figures := map[string]float64{}
	b.Run(name, func(b *testing.B) {
		d, events, env := withClickHouse(b)
		env.Run(b, "site", "create", slug)
		figures = c.measure(b, d, env.With(settings...), func() int { return events.Count(b, "SELECT count() FROM $events") })
	})
	return figures
}

// measureClickHouse returns how long the import took.
func measureClickHouse(b *testing.B, events int) (imported time.Duration) {
	d, there, env := withClickHouse(b)
	imported = timed(func() { importTraffic(b, env, events) })
	// As they would have over 90 days, the merges come to rest. None is forced.
	for quiet := 0; quiet < 20; time.Sleep(500 * time.Millisecond) {
		if quiet++; there.Count(b, "SELECT count()"+there.System("merges")) > 0 {
			quiet = 0
		}
	}
	events = there.Count(b, "SELECT count() FROM $events FINAL")
	figure("History", "%d events, %d visitors, %d rows in %d parts", events, there.Count(b, "SELECT uniqExact(visitor) FROM $visitor_days"),
		there.Count(b, "SELECT count() FROM $folded_rows"), there.Count(b, "SELECT count()"+there.System("parts")+" AND active AND table = 'folded_rows'"))
	figure("Disk, all of ClickHouse's tables", "%.1f bytes an event: %s", float64(there.Count(b, "SELECT sum(bytes_on_disk)"+there.System("parts")))/float64(events),
		strings.Join(there.Texts(b, fmt.Sprintf("SELECT concat(table, ' ', toString(round(sum(bytes_on_disk) / %d, 1)))%s GROUP BY table ORDER BY table",
			events, there.System("parts")), &wire.Args{}), ", "))
	figure("Disk, Postgres", "%d MB", d.Count(b, "SELECT pg_database_size(current_database())")/1e6)

	server := env.Serve(b)
	server.RollUp(b)
	measureOverviewAgainstSQL(b, there, server)
	figure("Server, during the Overview", "at most %.0f MB", peakMegabytes(server.PID()))
	for _, v := range views {
		b.Run(v.name, func(b *testing.B) {
			figure(v.name+" view, 30 days", "%s, with the server at most %.0f MB so far", timed(v.opener(b, server, 30, nil)), peakMegabytes(server.PID()))
		})
	}
	b.Run("Erasure", func(b *testing.B) {
		visitors := there.Texts(b, "SELECT DISTINCT visitor_id FROM $events WHERE NOT is_bot AND toDayOfMonth(ts) = 1 LIMIT 100", &wire.Args{})
		figure("Erasing 100 visitors, to the last receipt", "%s", timed(func() {
			for _, id := range visitors {
				server.Query(b, `mutation ($id: String!) { eraseVisitor(site: "bench", visitorId: $id) { id } }`, dogeartest.Object{"id": id})
			}
			for server.Metric(b, "dogear_pending_erasures") > 0 {
				time.Sleep(200 * time.Millisecond)
			}
		}))
	})
	return imported
}

// byHand has the Overview's panels as one would write them for the table: the key, and then the figures in the order of metrics.
var byHand = func() map[string][2]string {
	const visitors = "uniqExactIf(visitor, bitAnd(flags, 1) != 0)"
	const headline = visitors + `, countIf(bitAnd(flags, 2) != 0), countIf(bitAnd(flags, 8) != 0), countIf(bitAnd(flags, 16) != 0),
		countIf(bitAnd(flags, 128) != 0), countIf(bitAnd(flags, 256) != 0), quantileExactLowIf(0.5)(seconds - 1, seconds > 0)`
	return map[string][2]string{
		"totals": {"''", headline}, "trend": {"DAY", headline}, "pages": {"PAGE", visitors}, "sources": {"SOURCE", visitors},
		"campaigns": {"CAMPAIGN", visitors}, "places": {"COUNTRY", visitors}, "technology": {"DEVICE", visitors},
	}
}()

func measureOverviewAgainstSQL(b *testing.B, there *clickhousetest.Database, server *dogeartest.Server) {
	days, document := lastDays(calendar.DefaultRetentionDays), overview.document(b)
	var answer string
	took := median(3, func() {
		answer = server.Query(b, document, dogeartest.Object{
			"slug": slug, "range": variable(days), "where": []dogeartest.Object{{"dimension": "COUNTRY", "values": halfCountries}},
		})
	})
	var lock sync.Mutex
	figures := map[string]map[string][]string{}
	// All at once, and each with only its leading rows, which is the quickest way.
	inSQL := median(3, func() {
		var panels sync.WaitGroup
		for alias, panel := range byHand {
			panels.Go(func() {
				rows := there.Texts(b, fmt.Sprintf(`SELECT concatWithSeparator('\t', *) FROM (SELECT %s AS key, %s FROM $folded_rows FINAL
					WHERE site = 1 AND date BETWEEN '%s' AND '%s' AND COUNTRY IN ('%s') GROUP BY key ORDER BY 2 DESC LIMIT 100
				) SETTINGS do_not_merge_across_partitions_select_final = 1`, panel[0], panel[1], days.From, days.To, strings.Join(halfCountries, "', '")), &wire.Args{})
				lock.Lock()
				defer lock.Unlock()
				figures[alias] = map[string][]string{}
				for _, row := range rows {
					cells := strings.Split(row, "\t")
					figures[alias][cells[0]] = cells[1:]
				}
			})
		}
		panels.Wait()
	})
	for alias, want := range figures {
		checkPanel(b, answer, alias, want)
	}
	figure("Overview under a filter", "%s; exact SQL by hand on the same table %s, so %.2f times", took, inSQL, took.Seconds()/inSQL.Seconds())
}
