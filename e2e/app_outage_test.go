package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/dogear/dogear/internal/app/kafka"
	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

// batch returns a request of that many heartbeats, from a device that no other number has.
func (s appSite) batch(number, events int, more string) string {
	list := make([]string, events)
	for i := range list {
		list[i] = appHeartbeat(fmt.Sprint(i))
	}
	return s.body(fmt.Sprintf(`"device_id":"d%d"%s`, number, more), list...)
}

func (s appSite) expectEachOnce(t *testing.T, events int) {
	t.Helper()
	rows, distinct := s.database.Count(t, `SELECT count(*) FROM app_events`), s.database.Count(t, `SELECT count(DISTINCT (device_id, event_id)) FROM app_events`)
	if t.Logf("%d events are stored", rows); rows != events || distinct != events {
		t.Errorf("%d rows hold %d distinct events, want %d", rows, distinct, events)
	}
}

func TestAppEventsOutliveAnOutageOfPostgresAndAKilledLoader(t *testing.T) {
	t.Parallel()
	s := appSiteOn(t, pgtest.Apache.Empty(t), anyAppTopics(t))
	relay := s.database.Relay(t)
	env := dogeartest.On(relay.URL, s.topics.settings()...).With("DOGEAR_KAFKA_DELIVERY_TIMEOUT=10m")
	s.Server = env.Serve(t, "--role", "collector")
	loader := env.Serve(t, "--role", "loader")

	const perBatch = 32
	var batches atomic.Int64
	var senders sync.WaitGroup
	stopped := make(chan struct{})
	stop := sync.OnceFunc(func() { close(stopped); senders.Wait() })
	defer stop()
	for range 2 {
		senders.Go(func() {
			for {
				if reply, err := s.TryRequest(http.MethodPost, appRoute, s.batch(int(batches.Add(1)), perBatch, "")); reply.Status != http.StatusAccepted {
					t.Errorf("under load: %+v, %v", reply, err)
				}
				select {
				case <-stopped:
					return
				case <-time.After(50 * time.Millisecond):
				}
			}
		})
	}
	awaitMore := func(what string, more int, count func() int) {
		goal := count() + more
		dogeartest.Eventually(t, what, func() bool { return count() >= goal })
	}
	stored := func() int { return s.database.Count(t, `SELECT count(*) FROM app_events`) }
	awaitMore("events are loaded", 10*perBatch, stored)

	relay.Cut()
	dogeartest.Eventually(t, "the loader reports the outage", regexpIn(loader, "app events are waiting in Kafka"))
	awaitMore("events are collected meanwhile", 40*perBatch, func() int { return int(s.Metric(t, `dogear_events_accepted_total{mode="app"}`)) })
	expectReply(t, "readiness", s.Request(t, http.MethodGet, "/readyz", nil), http.StatusOK, "ok")
	expectReply(t, "a wrong service", s.Request(t, http.MethodPost, appRoute, `{"service":"TV"}`), http.StatusBadRequest, "service")
	if lag := loader.Metric(t, "dogear_kafka_loader_lag_seconds"); lag <= 0 {
		t.Errorf("the loader's lag is %v", lag)
	}
	relay.Restore()
	awaitMore("the loader goes on", 10*perBatch, stored)

	// Marks are the last write of a load, so this loader dies with its events written and not committed.
	release := s.database.Hold(t, `LOCK TABLE app_marks`)
	dogeartest.Eventually(t, "the loader is in the middle of a batch", func() bool {
		return s.database.Count(t, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%AppMarkInsert%'`) > 0
	})
	loader.Kill(t)
	release()
	stop()
	env.Serve(t, "--role", "loader")
	s.settle(t)
	s.expectEachOnce(t, int(batches.Load())*perBatch)

	// A group with no offsets repeats everything, as a loader that died before it committed them repeats a batch.
	again := s.topics.group + "-again"
	env.With("DOGEAR_KAFKA_GROUP="+again).Serve(t, "--role", "loader")
	s.topics.awaitGroup(t, again)
	s.expectEachOnce(t, int(batches.Load())*perBatch)
}

func TestAppCollectorsWhileTheBrokersAreDown(t *testing.T) {
	t.Parallel()
	var network brokerSwitch
	_, brokers := startFakeBrokers(t, kfake.ListenFn(network.listen))
	s := appSiteOn(t, pgtest.Plain.Empty(t), appTopicsOn(t, brokers))
	env := dogeartest.On(s.database.URL, "DOGEAR_KAFKA_BROKERS="+brokers, "DOGEAR_ROLE=collector")
	s.Server = env.With("DOGEAR_KAFKA_DELIVERY_TIMEOUT=10m").Serve(t)
	impatient := s
	impatient.Server = env.With("DOGEAR_KAFKA_DELIVERY_TIMEOUT=1s").Serve(t)
	env.Serve(t, "--role", "loader")
	s.accept(t, s.batch(0, 1, ""))
	s.settle(t)

	network.setDown(true)
	// Only the first request waits its second for the brokers. A busy machine may slow some others.
	const small, large, perLarge = 20, 50, 1000
	prompt := 0
	for i := range small {
		start := time.Now()
		if s.accept(t, s.batch(1+i, 1, "")); time.Since(start) < time.Second {
			prompt++
		}
	}
	if prompt < small/2 {
		t.Errorf("only %d replies of %d were prompt", prompt, small)
	}
	// Each event gets a copy of the consent string, so these come to over 400 MB.
	consent := `,"gpp":"` + strings.Repeat("x", 8000) + `"`
	for i := range large {
		s.accept(t, s.batch(100+i, perLarge, consent))
	}
	var held int
	dogeartest.Eventually(t, "each event is held or counted as lost", func() bool {
		held = int(s.Metric(t, "dogear_kafka_buffered_events"))
		return held+s.dropped(t, "queue_full") == small+large*perLarge
	})
	if held*8000 > kafka.MaxBufferedBytes+small*8000 || !strings.Contains(s.Log(), "app events were lost") {
		t.Errorf("%d events are held, or the loss is not in the log", held)
	}
	engagementNode{Server: s.Server}.expectMemoryUnder(t, 250)

	impatient.accept(t, s.batch(200, 5, ""))
	dogeartest.Eventually(t, "what timed out is counted", func() bool { return impatient.dropped(t, "kafka_failed") == 5 })

	network.setDown(false)
	s.settle(t)
	s.expectEachOnce(t, 1+held)

	network.setDown(true)
	late := s
	late.Server = env.Serve(t)
	late.accept(t, s.batch(300, 1, ""))
	if code := late.Stop(t); code != 0 || !strings.Contains(late.Log(), "app events were lost") {
		t.Errorf("a collector that never reached a broker ended with %d, or did not log its loss", code)
	}
}

func TestAppCollectorsWithoutKafkaWhilePostgresIsDown(t *testing.T) {
	t.Parallel()
	s := appSiteOn(t, pgtest.Plain.Empty(t), nil)
	relay := s.database.Relay(t)
	env := dogeartest.On(relay.URL, "DOGEAR_ROLE=collector", "DOGEAR_RATE_LIMIT=1")
	s.Server = env.Serve(t)
	for i := range 2 {
		s.accept(t, s.batch(i, 1, ""), "X-Forwarded-For: 203.0.113.9")
	}
	if limited := s.dropped(t, "rate_limited"); limited != 1 {
		t.Errorf("%d requests were over the rate limit", limited)
	}

	relay.Cut()
	s.accept(t, s.batch(2, 3, ""))
	if lost := s.dropped(t, "store_failed") + s.dropped(t, "store_timeout"); lost != 3 {
		t.Errorf("%d events were counted as lost", lost)
	}
	expectReply(t, "readiness", s.Request(t, http.MethodGet, "/readyz", nil), http.StatusServiceUnavailable, "")
	if s.Stop(t); !regexpIn(s.Server, `app events were lost.*events\W+3\b`)() {
		t.Error("the loss is not in the log")
	}

	// One that starts now has no list of sites.
	s.Server = env.Start(t)
	s.AwaitAddress(t, waitingAddress)
	expectReply(t, "readiness at start", s.Request(t, http.MethodGet, "/readyz", nil), http.StatusServiceUnavailable, "")
	s.accept(t, s.batch(3, 1, ""))
	relay.Restore()
	dogeartest.Eventually(t, "it is ready", func() bool {
		reply, _ := s.TryRequest(http.MethodGet, "/readyz", nil)
		return reply.Status == http.StatusOK
	})
	s.accept(t, s.batch(4, 1, ""))
	s.expectRows(t, "app_events", "device_id", "d0", "d4")
}
