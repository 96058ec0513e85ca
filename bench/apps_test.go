package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/testkit/dogeartest"
)

// BenchmarkApps loads a server of every role, without Kafka, so rollups run meanwhile.
func BenchmarkApps(b *testing.B) {
	const events, connections = 32, 32
	d := database(b)
	env := dogeartest.On(d.URL)
	env.Run(b, "site", "create", slug, "--mode", "app")
	server := env.Serve(b)
	sent := appBatches(events, connections).run(b, server, *loadTime)

	// A lost event is answered with 202 too, so only the rows tell.
	stored := d.Count(b, `SELECT count(*) FROM app_events`)
	if stored != sent.done*events {
		b.Errorf("%d events were sent, and %d stored", sent.done*events, stored)
	}
	figure(fmt.Sprintf("App events in batches of %d, %d connections", events, connections), "%.0f events/s, p99 %s, server at most %.0f MB",
		sent.rate(stored), sent.p99, peakMegabytes(server.PID()))
	figure("Rolling up what was left of them", "%s", timed(func() { server.RollUp(b) }))

	now := time.Now().UTC()
	report := server.Query(b, fmt.Sprintf(`{ site(slug: %q) { appActivity(range: {from: %q, to: %q}) { activeDevices sessions events } } }`,
		slug, now.AddDate(0, 0, -1).Format(time.DateOnly), now.Format(time.DateOnly)), nil)
	if want := fmt.Sprintf(`{"activeDevices":%d,"sessions":%[1]d,"events":%d}`, sent.done, stored); !strings.Contains(report, want) {
		b.Errorf("the report is %s, want %s", report, want)
	}
}

// appBatches are each a new device's session: a visit, then views and heartbeats in turn.
func appBatches(events, connections int) load {
	return load{path: "/api/telemetry", connections: connections, body: func(body []byte, n int64) []byte {
		first, now := n*int64(events), time.Now().UnixMilli()
		device, _, _ := inRows(32).at(0, first)
		body = fmt.Appendf(body, `{"service":%q,"device_id":"%s","user_id":"u-%[2]s","platform":"roku","app_version":"5.%d",`+
			`"osdid":"ad-%[2]s","islat":false,"us_privacy":"1YNN","events":[`, slug, device, n%8)
		for i := range int64(events) {
			body = fmt.Appendf(body, `{"event_id":"%s-%d","timestamp":%d,"event_type":`, device, i, now-(int64(events)-i)*60_000)
			switch {
			case i == 0:
				body = append(body, `"visit","context":{"trigger":"launch","since_last_ms":86400000}},`...)
			case i%2 == 0:
				body = append(body, `"heartbeat"},`...)
			default:
				_, path, _ := inRows(32).at(0, first+i)
				body = fmt.Appendf(body, `"view","target_type":"page","target_id":"%s","context":{"referrer":"https://www.google.com/"}},`, path)
			}
		}
		return append(body[:len(body)-1], "]}"...)
	}}
}
