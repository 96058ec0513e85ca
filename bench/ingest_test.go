package bench

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

var rounds = flag.Int("rounds", 3, "how often each load of Ingest runs; the median counts")

// collectorAlone runs no rollup, and so shows the most that a cheaper one could gain.
const collectorAlone = "DOGEAR_ROLE=collector"

// ingestCase is a load, and the bare INSERTs that it is measured against.
type ingestCase struct {
	name                string
	shape               shape
	events, connections int
	bareRows, writers   int
	// againstRelease also runs it on the first release's binary.
	againstRelease bool
}

var ingestCases = []ingestCase{
	{"Visits from 32", interleaved, 1, 32, 1, 32, false},
	{"Visits from 256", interleaved, 1, 256, 1, 32, true},
	{"Newcomers from 256", newcomers, 1, 256, 1, 32, true},
	{"Batches of 32", inRows(32), 32, 32, 500, 2, false},
}

// BenchmarkIngest runs each load straight after its baseline, since the host's speed drifts.
func BenchmarkIngest(b *testing.B) {
	for _, c := range ingestCases {
		b.Run(c.name, func(b *testing.B) {
			figures := map[string][]float64{}
			for range *rounds {
				for name, value := range c.round(b) {
					figures[name] = append(figures[name], value)
				}
			}
			middle := func(name string) float64 { return slices.Sorted(slices.Values(figures[name]))[*rounds/2] }
			figure(c.name, "%.0f events/s, %.2f times bare (%.0f/s) of %.2f, p99 %.0f ms, at most %.0f MB",
				middle("rate"), middle("times bare"), middle("bare"), figures["times bare"], middle("p99"), slices.Max(figures["MB"]))
			figure("  until reports have caught up", "%.1f s more, %.0f µs of CPU an event: %.0f the server's and %.0f the generator's",
				middle("lag"), middle("CPU"), middle("server"), middle("generator"))
			figure("  on a collector alone, with no rollup", "%.2f times bare, %.0f µs of CPU an event: %.0f the server's and %.0f the generator's",
				middle("alone, times bare"), middle("alone, CPU"), middle("alone, server"), middle("alone, generator"))
			if c.againstRelease {
				figure("  against "+dogeartest.Released, "%.2f times its CPU (%.0f µs) of %.2f, %.2f times its rate",
					middle("times CPU"), middle("its CPU"), figures["times CPU"], middle("times rate"))
			}
		})
	}
}

func (c ingestCase) round(b *testing.B) (figures map[string]float64) {
	var bare float64
	// Each part is a run of its own, so that its server has stopped and its database has gone before the next.
	b.Run("bare", func(b *testing.B) { bare = bareInserts(b, c.shape, c.bareRows, c.writers) })
	b.Run("beacons", func(b *testing.B) { figures = c.collect(b) })
	figures["bare"], figures["times bare"] = bare, figures["rate"]/bare
	if c.againstRelease {
		b.Run("release", func(b *testing.B) {
			its := c.collect(b, dogeartest.OfRelease)
			figures["its CPU"], figures["times CPU"], figures["times rate"] = its["CPU"], figures["CPU"]/its["CPU"], figures["rate"]/its["rate"]
		})
	}
	b.Run("collector", func(b *testing.B) {
		for name, value := range c.collect(b, collectorAlone) {
			figures["alone, "+name] = value
		}
		figures["alone, times bare"] = figures["alone, rate"] / bare
	})
	return figures
}

func (c ingestCase) collect(b *testing.B, settings ...string) map[string]float64 {
	d := withSite(b, settings...)
	return c.measure(b, d, dogeartest.On(d.URL, settings...), func() int { return d.Count(b, `SELECT count(*) FROM events`) })
}

// measure loads an installation that has the site. count returns its events.
func (c ingestCase) measure(b *testing.B, d *pgtest.Database, env dogeartest.Env, count func() int) map[string]float64 {
	server, rollsUp := env.Serve(b), !slices.Contains(env, collectorAlone)
	if rollsUp {
		// The rollup starts once the node has been elected to schedule jobs.
		dogeartest.Eventually(b, "jobs run", func() bool { return d.Count(b, `SELECT count(*) FROM river_job WHERE state = 'completed'`) > 0 })
	}
	spent := cpuMeter(b, server.PID())
	sent := beacons(c.shape, c.events, c.connections).run(b, server, *loadTime)
	var lag time.Duration
	if rollsUp {
		lag = timed(func() { server.RollUp(b) })
	}
	machine, own, generator := spent()
	stored := count()
	return map[string]float64{
		"rate": sent.rate(stored), "p99": float64(sent.p99) / float64(time.Millisecond), "MB": peakMegabytes(server.PID()), "lag": lag.Seconds(),
		"CPU": machine / float64(stored), "server": own / float64(stored), "generator": generator / float64(stored),
	}
}

func withSite(b *testing.B, settings ...string) *pgtest.Database {
	d := database(b)
	dogeartest.On(d.URL, settings...).Run(b, "site", "create", slug)
	return d
}

// bareInserts returns the rows a second that Postgres alone takes into the events
// table, as prepared statements, with no HTTP, suppression, marks or rollups.
func bareInserts(b *testing.B, of shape, rows, writers int) float64 {
	d := withSite(b)
	const rest = `1, 'pageview', 0, 0, 1, false, false, false, %[1]s, %[1]s, %[2]s, '', '', '', '', '', '', '', '', '', '', '', '', 'desktop', '', '', '', '', ''`
	const insert = `INSERT INTO events (ts, id, site_id, type, engaged_ms, depth, consent_tier, is_bot, clock_skewed, from_log,
		visitor_id, session_id, path, title, target, referrer_host, utm_source, utm_medium, utm_campaign, utm_term, utm_content,
		click_id, share_token, parent_share_token, country, device, bot_kind, bot_name, bot_purpose, person_id, account_id) `
	sql := insert + `SELECT now(), id, ` + fmt.Sprintf(rest, "visitor", "path") +
		` FROM unnest($1::uuid[], $2::text[], $3::text[]) AS sent (id, visitor, path)`
	if rows == 1 {
		sql = insert + `VALUES (now(), ($1::uuid[])[1], ` + fmt.Sprintf(rest, "($2::text[])[1]", "($3::text[])[1]") + `)`
	}
	var conns []*pgx.Conn
	inserted := repeat(b, writers, *loadTime, func() func(int64) error {
		conn, err := pgx.Connect(b.Context(), d.URL)
		if err != nil {
			b.Fatal(err)
		}
		conns = append(conns, conn)
		ids, visitors, paths := make([][16]byte, rows), make([]string, rows), make([]string, rows)
		return func(n int64) error {
			for i := range ids {
				number := n*int64(rows) + int64(i)
				ids[i] = event.NewID(fmt.Sprint(number))
				visitors[i], paths[i], _ = of.at(0, number)
			}
			_, err := conn.Exec(b.Context(), sql, ids, visitors, paths)
			return err
		}
	})
	for _, conn := range conns {
		conn.Close(b.Context())
	}
	return inserted.rate(d.Count(b, `SELECT count(*) FROM events`))
}
