package bench

import (
	"encoding/json"
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

var historyEvents = flag.Int("events", 10_000_000, "the size of the larger history; the smaller is a tenth of it")

func BenchmarkHistory(b *testing.B) {
	b.Run("Smaller", func(b *testing.B) { measureHistory(b, history(b, *historyEvents/10, "")) })
	b.Run("Larger", func(b *testing.B) { measureHistory(b, history(b, *historyEvents, *keptURL)) })
}

func measureHistory(b *testing.B, d *pgtest.Database) {
	b.Run("Explore", func(b *testing.B) { measureExplore(b, d) })
	b.Run("Goals", func(b *testing.B) { measureGoals(b, d) })
	b.Run("Editor", func(b *testing.B) { measureEditorsViews(b, d) })
	server := dogeartest.On(d.URL).Serve(b)
	b.Run("Reports", func(b *testing.B) { measureReports(b, d, server) })
	b.Run("Views", func(b *testing.B) { measureViews(b, server) })
	figure("Server, during those reports", "at most %.0f MB", peakMegabytes(server.PID()))
	b.Run("Export", func(b *testing.B) { measureCommand(b, "Export", server.Command(b, "export", "--site", slug)) })
	b.Run("Rollup", func(b *testing.B) { measureRollup(b, d, server) })
	b.Run("Rebuild", func(b *testing.B) {
		figure("Rebuild after new content rules", "%s", timed(func() {
			server.Query(b, `mutation ($type: String!) { updateSite(slug: "bench",
				input: {contentRules: [{match: PREFIX, path: "/blog/", contentType: $type}]}) { slug } }`,
				dogeartest.Object{"type": fmt.Sprint("post", time.Now().Unix())})
			for server.Metric(b, "dogear_rollup_age_seconds") > 0 {
				time.Sleep(time.Second)
			}
			server.RollUp(b)
		}))
	})
}

func lastDays(days calendar.Day) calendar.Range {
	today := calendar.DayOf(time.Now(), time.UTC)
	return calendar.Range{From: today - days + 1, To: today}
}

func variable(days calendar.Range) dogeartest.Object {
	return dogeartest.Object{"from": days.From.String(), "to": days.To.String()}
}

const (
	everyMetric = `{ views uniqueVisitors reads50 reads100 readRate medianEngagedSeconds shares downloads ctaClicks outboundClicks conversions }`
	topPages    = `contentPerformance(range: $range) { rows { path metrics ` + everyMetric + ` } totals ` + everyMetric + ` }`
	shareFields = `token path sharedAt landings reach conversions chainConversions truncated`
)

func measureReports(b *testing.B, d *pgtest.Database, server *dogeartest.Server) {
	days := lastDays(calendar.DefaultRetentionDays)
	var answer string
	report := func(field string) time.Duration {
		return median(9, func() {
			answer = server.Query(b, `query ($range: DateRange!) { site(slug: "bench") { report: `+field+` } }`, dogeartest.Object{"range": variable(days)})
		})
	}
	var want, got any
	took := report(topPages)
	raw := timed(func() { want = countRaw(b, d, days) })
	if err := json.Unmarshal([]byte(answer), &got); err != nil {
		b.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		b.Fatalf("the report is wrong (-raw +report):\n%s", diff)
	}
	figure("90-day top 50, every metric and totals", "%s; the same answer from raw events %s, %.0f times as long", took, raw, raw.Seconds()/took.Seconds())
	figure("The same by read rate", "%s", report(`contentPerformance(range: $range, orderBy: READ_RATE) { rows { path metrics `+everyMetric+` } }`))
	figure("90-day arrival mix", "%s", report(`arrivalMix(range: $range) { sessions channels { channel sessions sources { label count } } }`))
	tree := shareFields
	for range 9 {
		tree = shareFields + ` children { ` + tree + ` }`
	}
	figure("90-day chains, first page, ten levels", "%s", report(`referralChains(range: $range) { shares landings trees { `+tree+` } }`))
}

// countRaw answers topPages from the raw events.
func countRaw(b *testing.B, d *pgtest.Database, days calendar.Range) (answer any) {
	start, end := days.Bounds(time.UTC)
	err := db.Read(b.Context(), d.Pool, func(tx *db.Tx) error {
		return tx.Pgx.QueryRow(b.Context(), `
			WITH visits AS MATERIALIZED (
				SELECT path, visitor_id, max(depth) AS depth, count(*) FILTER (WHERE type = 'pageview') AS views,
					least(sum(engaged_ms) / 1000, 3600) AS seconds, bool_or(type = 'engaged_time') AS is_reading,
					count(*) FILTER (WHERE type = 'share') AS shares, count(*) FILTER (WHERE type = 'download') AS downloads,
					count(*) FILTER (WHERE type = 'cta_click') AS ctas, count(*) FILTER (WHERE type = 'outbound_click') AS outbound,
					count(*) FILTER (WHERE type = 'form_submit') AS conversions
				FROM events WHERE site_id = 1 AND ts >= $1 AND ts < $2 AND NOT is_bot
				GROUP BY path, visitor_id, session_id, (ts AT TIME ZONE 'UTC')::date
			), figures AS (
				SELECT path, sum(views) AS views, json_build_object('views', sum(views), 'uniqueVisitors', count(DISTINCT visitor_id),
					'reads50', count(DISTINCT visitor_id) FILTER (WHERE depth >= 50), 'reads100', count(DISTINCT visitor_id) FILTER (WHERE depth = 100),
					'readRate', count(DISTINCT visitor_id) FILTER (WHERE depth >= 50) / count(DISTINCT visitor_id)::float8,
					'medianEngagedSeconds', percentile_disc(0.5) WITHIN GROUP (ORDER BY seconds) FILTER (WHERE is_reading),
					'shares', sum(shares), 'downloads', sum(downloads), 'ctaClicks', sum(ctas), 'outboundClicks', sum(outbound),
					'conversions', sum(conversions)) AS metrics
				FROM visits GROUP BY ROLLUP (path)
			)
			SELECT json_build_object('site', json_build_object('report', json_build_object(
				'rows', (SELECT json_agg(top) FROM (SELECT path, metrics FROM figures WHERE path IS NOT NULL ORDER BY views DESC, path LIMIT 50) top),
				'totals', (SELECT metrics FROM figures WHERE path IS NULL))))`, start, end).Scan(&answer)
	})
	if err != nil {
		b.Fatal(err)
	}
	return answer
}
