package bench

import (
	"fmt"
	"math"
	"time"

	"github.com/dogear/dogear/internal/engagement/event"
)

const (
	slug  = "bench"
	paths = 2000
	// present is how many visitors are on the site at once.
	present = 5000
)

// visit is the events of one visitor: two pages, of which they read one. A step names its page, and what else it sends.
var visit = []struct {
	page   int64
	fields string
}{
	{0, `"type":"pageview","title":"A post worth reading","words":900,"referrer":"https://www.google.com/"`},
	{0, `"type":"read_depth","depth":25`}, {0, `"type":"read_depth","depth":50`}, {0, `"type":"engaged_time","engagedMs":54000`},
	{1, `"type":"pageview","title":"Another post","words":600`}, {1, `"type":"engaged_time","engagedMs":8000`},
}

// shape says whose the nth event of a load is, and which of their events. Any two n give different answers.
type shape func(n int64) (visitor, step int64)

// interleaved has each visitor make a visit, with thousands of others' events between two of theirs.
func interleaved(n int64) (visitor, step int64) {
	seat := n % present
	// Each seat starts at another step, so that every kind of event is always arriving.
	turn := n/present + seat
	return turn/int64(len(visit))*present + seat, turn % int64(len(visit))
}

// newcomers is the worst case for the rollup: each event is the one pageview of a new visitor.
func newcomers(n int64) (visitor, step int64) { return n, 0 }

// inRows gives each visitor that many events in a row, as a sender of batches does.
func inRows(events int64) shape {
	return func(n int64) (visitor, step int64) { return n / events, n % events }
}

// at returns an event's visitor, under an id as scattered as a real one, and its page. The nth most popular page has an nth of the first's readers.
func (s shape) at(seed, n int64) (visitorID, path, fields string) {
	visitor, step := s(n)
	id, now := event.NewID(fmt.Sprint(seed+visitor)), visit[step%int64(len(visit))]
	page := now.page + 2*(step/int64(len(visit)))
	luck := float64(uint16(id[14])<<8|uint16(id[15])+uint16(page)*40503) / (1 << 16)
	return id.Hex()[:22], fmt.Sprint("/blog/post-", int(math.Pow(paths, luck))), now.fields
}

// beacons returns a load whose requests each hold that many events. Its visitors are those of no other load.
func beacons(of shape, events, connections int) load {
	seed := time.Now().UnixMilli() << 20
	headers := []string{"Accept-Language: en-GB,en;q=0.9", "Cf-Ipcountry: GB"}
	return load{path: "/api/telemetry/collect", headers: headers, connections: connections, body: func(body []byte, n int64) []byte {
		now := time.Now().UnixMilli()
		for i := range int64(events) {
			visitor, path, fields := of.at(seed, n*int64(events)+i)
			if i == 0 {
				body = fmt.Appendf(body, `{"schemaVersion":1,"site":%q,"visitorId":%q,"events":[`, slug, visitor)
			}
			body = fmt.Appendf(body, `{%s,"ts":%d,"sessionId":"%s","host":"www.example.com","path":"%s"},`, fields, now-int64(events)+i, visitor, path)
		}
		return append(body[:len(body)-1], "]}"...)
	}}
}
