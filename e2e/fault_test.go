//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/ops/embedded"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/site"
)

var (
	faultRounds = flag.Int("fault-rounds", 1, "how many rounds the fault test runs, each on a site of its own")
	faultSeed   = flag.Uint64("fault-seed", 1, "the seed of its first round")
)

// faulty is three nodes on a Postgres of their own, with fsync on, and a second store.
type faulty struct {
	env     dogeartest.Env
	primary *pgtest.Database
	nodes   [3]atomic.Pointer[dogeartest.Server]
	second  secondStore
}

// secondStore is a mirror or a ClickHouse.
type secondStore interface {
	// faults come in any order, each with calls under way. One may leave the store out of reach, but not from beacons.
	faults(t *testing.T) []func()
	// verify mends the store, waits until it has caught up, and gives each copy of the site to check.
	verify(t *testing.T, node *dogeartest.Server, s *site.Site, erased []string, check copyCheck)
}

type copyCheck func(name string, log store.EventLog, reports report.Source)

func ownPostgres(t *testing.T) *pgtest.Database {
	cluster, err := embedded.Open(t.Context(), embedded.Options{DataDir: embeddedDataDir(t)})
	storetest.Must(t, err)
	t.Cleanup(func() { _ = cluster.Close() })
	pool, err := db.Open(t.Context(), cluster.URL(), 4)
	storetest.Must(t, err)
	t.Cleanup(pool.Close)
	return &pgtest.Database{URL: cluster.URL(), Pool: pool}
}

// A seed fixes the traffic and the order of the faults. Where they fall in it is left to chance.
func (f *faulty) run(t *testing.T) {
	for i := range f.nodes {
		f.nodes[i].Store(f.env.Serve(t))
	}
	for seed := *faultSeed; seed < *faultSeed+uint64(*faultRounds) && !t.Failed(); seed++ {
		f.round(t, seed)
	}
}

func (f *faulty) round(t *testing.T, seed uint64) {
	random, slug := storetest.Seeded(seed), fmt.Sprint("round", seed)
	f.env.Run(t, "site", "create", slug, "--time-zone", []string{"UTC", "Asia/Kathmandu", "America/St_Johns"}[seed%3])
	s, err := site.NewRegistry(f.primary.Pool).Get(t.Context(), slug)
	storetest.Must(t, err)
	today := calendar.DayOf(time.Now(), s.Zone)
	calls, erased, kept := faultTraffic(t, random, s, bruteforce.Generate(random, s, calendar.Range{From: today - 2, To: today - 1}, 3000))

	restart := func() { f.restartNode(t, random) }
	faults := append([]func(){restart, restart, restart, func() { f.crashPostgres(t) }}, f.second.faults(t)...)
	random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	var retries atomic.Int64
	for i, fault := range faults {
		share := calls[i*len(calls)/len(faults) : (i+1)*len(calls)/len(faults)]
		sending, wait := f.send(t, share, &retries)
		for range random.IntN(len(share) / 2) {
			<-sending
		}
		fault()
		wait()
	}
	t.Logf("seed %d: %d calls, %d retries, %d visitors erased, %d events kept", seed, len(calls), retries.Load(), len(erased), len(kept))
	f.verify(t, s, calendar.Range{From: today - 2, To: today + 1}, erased, kept)
}

// faultCall is a request that is repeated until it is acknowledged, and never after.
type faultCall struct {
	route  string
	body   string
	header string
	// acknowledgement is in the reply. An erased visitor's beacon may never get one, so any reply will do.
	acknowledgement string
}

// faultTraffic returns beacons, some sent twice and some from wrong clocks, with erasures among
// them. kept are the ids of the events that no erasure covers.
func faultTraffic(t *testing.T, random *rand.Rand, s *site.Site, events []event.Event) (calls []faultCall, erased []string, kept map[event.ID]bool) {
	byVisitor, kept := map[string][]event.Line{}, map[event.ID]bool{}
	var visitors []string
	for _, e := range events {
		line, visitor := e.Line(), s.Slug+"-"+e.VisitorID
		if random.IntN(20) == 0 {
			line.TS = random.Int64N(1e9)
		}
		if byVisitor[visitor] = append(byVisitor[visitor], line); len(byVisitor[visitor]) == 1 {
			visitors = append(visitors, visitor)
		}
	}
	for _, visitor := range visitors {
		erases := random.IntN(10) == 0
		if erases {
			erased, calls = append(erased, visitor), append(calls, faultCall{eraseRoute + "?site=" + s.Slug, "", "Cookie: dogear_vid=" + visitor, `"success":true`})
		}
		for lines := range slices.Chunk(byVisitor[visitor], 1+random.IntN(5)) {
			body, err := json.Marshal(dogeartest.Object{"schemaVersion": 1, "site": s.Slug, "visitorId": visitor, "events": lines})
			storetest.Must(t, err)
			call := faultCall{"/api/telemetry/collect", string(body), "Accept: */*", ""}
			if !erases {
				call.acknowledgement = fmt.Sprintf(`"accepted":%d`, len(lines))
			}
			calls = append(calls, slices.Repeat([]faultCall{call}, 1+random.IntN(8)/7)...)
			beacon, err := event.ParseBeacon(body)
			storetest.Must(t, err)
			parsed, rejected := beacon.Events(event.Source{SiteID: s.ID}, time.Now())
			if len(rejected) > 0 {
				t.Fatalf("the test's own beacon is bad: %v", rejected)
			}
			for i := 0; !erases && i < len(parsed); i++ {
				kept[parsed[i].ID] = true
			}
		}
	}
	random.Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
	return calls, erased, kept
}

// send makes the calls from several senders at once. sending gets a value as each call begins.
func (f *faulty) send(t *testing.T, calls []faultCall, retries *atomic.Int64) (sending chan struct{}, wait func()) {
	const senders = 8
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	var group sync.WaitGroup
	sending = make(chan struct{}, len(calls))
	for sender := range senders {
		group.Go(func() {
			for i := sender; i < len(calls); i += senders {
				sending <- struct{}{}
				for try := i; ctx.Err() == nil; try++ {
					reply, err := f.nodes[try%len(f.nodes)].Load().TryRequest(http.MethodPost, calls[i].route, calls[i].body, calls[i].header)
					if err == nil && reply.Status == http.StatusOK && strings.Contains(reply.Body, calls[i].acknowledgement) {
						break
					}
					retries.Add(1)
					time.Sleep(50 * time.Millisecond)
				}
			}
		})
	}
	return sending, func() {
		defer cancel()
		if group.Wait(); ctx.Err() != nil {
			t.Fatal("some calls were never acknowledged")
		}
	}
}

func (f *faulty) restartNode(t *testing.T, random *rand.Rand) {
	node := &f.nodes[random.IntN(len(f.nodes))]
	node.Load().Kill(t)
	node.Store(f.env.Serve(t))
}

// crashPostgres ends it with no checkpoint. The embedded cluster starts it again, and it recovers from its log.
func (f *faulty) crashPostgres(t *testing.T) {
	var text string
	var started time.Time
	storetest.Must(t, f.primary.Pool.QueryRow(t.Context(), `SELECT pg_read_file('postmaster.pid'), pg_postmaster_start_time()`).Scan(&text, &started))
	pid, err := strconv.Atoi(strings.Fields(text)[0])
	storetest.Must(t, err)
	storetest.Must(t, syscall.Kill(pid, syscall.SIGQUIT))
	dogeartest.Eventually(t, "Postgres is back", func() (back bool) {
		f.primary.Pool.Reset()
		return f.primary.Pool.QueryRow(t.Context(), `SELECT pg_postmaster_start_time() > $1`, started).Scan(&back) == nil && back
	})
}

func (f *faulty) verify(t *testing.T, s *site.Site, days calendar.Range, erased []string, kept map[event.ID]bool) {
	f.second.verify(t, f.nodes[0].Load(), s, erased, func(name string, log store.EventLog, reports report.Source) {
		var stored []event.Event
		for page, err := range log.EventsBetween(t.Context(), s.ID, time.Time{}, time.Now().Add(time.Hour)) {
			storetest.Must(t, err)
			stored = append(stored, page...)
		}
		ids := map[event.ID]bool{}
		for _, e := range stored {
			ids[e.ID] = true
		}
		if len(stored) != len(kept) || !maps.Equal(ids, kept) {
			t.Fatalf("%s has %d events with %d ids, and %d were acknowledged and not erased", name, len(stored), len(ids), len(kept))
		}
		bruteforce.Of(s, stored).Check(t, report.NewService(report.From(reports), time.Now), days, storetest.Seeded(1))
	})
	f.primary.ExpectNowhere(t, erased...)
}

// hasCaughtUp asks for the rollup, and reports whether that and every erasure is done.
func hasCaughtUp(t *testing.T, node *dogeartest.Server) bool {
	return node.Request(t, http.MethodPost, "/api/cron/telemetry/rollup", nil, "X-Cron-Secret: "+dogeartest.CronSecret).Status == http.StatusOK &&
		node.Metric(t, "dogear_pending_erasures") == 0
}
