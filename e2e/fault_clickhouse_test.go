//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/engagement/clickhouse"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/secret"
	"github.com/dogear/dogear/internal/testkit/clickhousetest"
	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/site"
)

func TestNothingIsLostInClickHouseAndNobodyErasedIsOnItsDiskUnderFaults(t *testing.T) {
	t.Parallel()
	second := &faultyClickHouse{Engine: clickhousetest.Start(t)}
	second.faulty = &faulty{primary: ownPostgres(t), second: second}
	second.env = dogeartest.On(second.primary.URL, "DOGEAR_CLICKHOUSE_URL="+second.URL)
	second.run(t)
}

type faultyClickHouse struct {
	*faulty
	*clickhousetest.Engine
}

func (c *faultyClickHouse) faults(t *testing.T) []func() {
	// outage lasts until a beacon has been refused. Those of a frozen server time out, and their inserts land later.
	outage := func(begin, end func()) func() {
		return func() {
			begin()
			node := c.nodes[0].Load()
			reply := node.Request(t, http.MethodPost, "/api/telemetry/collect", dogeartest.Object{
				"schemaVersion": 1, "site": "probe", "visitorId": "v",
				"events": []dogeartest.Object{{"type": "pageview", "path": "/", "ts": time.Now().UnixMilli(), "sessionId": "s"}},
			})
			if ready := node.Request(t, http.MethodGet, "/readyz", nil); !strings.Contains(reply.Body, `"accepted":0`) || ready.Status != http.StatusServiceUnavailable {
				t.Errorf("in an outage a beacon gets %s, and /readyz %d", reply.Body, ready.Status)
			}
			end()
			dogeartest.Eventually(t, "the node is ready again", func() bool { return node.Request(t, http.MethodGet, "/readyz", nil).Status == http.StatusOK })
		}
	}
	if c.env.Try(t, "", "site", "show", "probe").Code != 0 {
		c.env.Run(t, "site", "create", "probe")
	}
	return []func(){outage(c.Kill, func() { c.Restart(t) }), outage(c.Freeze, c.Thaw), func() { c.Restart(t) }}
}

func (c *faultyClickHouse) verify(t *testing.T, node *dogeartest.Server, s *site.Site, erased []string, check copyCheck) {
	dogeartest.Eventually(t, "ClickHouse has caught up", func() bool { return hasCaughtUp(t, node) })
	key, err := secret.LoadSuppressionKey(t.Context(), c.primary.Pool)
	storetest.Must(t, err)
	stays := c.Texts(t, fmt.Sprint("SELECT any(visitor_id) FROM $events WHERE site = ", s.ID), &wire.Args{})[0]
	c.ExpectNotOnDisk(t, key, stays, erased...)
	c.ExpectNowhere(t, key, erased...)
	server, err := clickhouse.Connect(t.Context(), c.URL)
	storetest.Must(t, err)
	defer server.Close()
	held, err := server.Open(t.Context(), c.primary.Pool, key, time.Now)
	storetest.Must(t, err)
	check("ClickHouse", held, held)
}
