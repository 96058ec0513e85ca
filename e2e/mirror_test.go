package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

func TestAServerStartsCollectsAndReportsWhileItsMirrorIsOut(t *testing.T) {
	t.Parallel()
	for name, fail := range map[string]func(*pgtest.Relay){"stopped": (*pgtest.Relay).Cut, "silent": (*pgtest.Relay).Freeze} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMirrored(t, pgtest.Plain.Empty(t), pgtest.Apache)
			fail(m.relay)
			node := m.env.Serve(t)
			// A beacon that waited for the mirror at all would wait seconds, and these would outlast the test's patience.
			sent := 0
			dogeartest.Eventually(t, "100 beacons are in", func() bool {
				view(t, node, "reader", fmt.Sprint(sent))
				sent++
				return sent == 100
			})
			expectReply(t, "readiness", node.Request(t, http.MethodGet, "/readyz", nil), http.StatusOK, "")
			node.RollUp(t)
			if got := readBlog(t, node); !got.Degraded || got.Totals.Views != sent {
				t.Errorf("%+v", got)
			}
			expectCommandToFail(t, m.env, "stores diff", "the mirror does not answer")

			m.relay.Restore()
			if got := awaitMirroredReport(t, node); got.Totals.Views != sent {
				t.Errorf("%+v", got)
			}
		})
	}
}

// The steps are those of the runbook.
func TestTwoStoresThatDisagreeAreReconciled(t *testing.T) {
	t.Parallel()
	m := newMirrored(t, pgtest.Plain.Empty(t), pgtest.Apache)
	node := m.env.Serve(t)
	for session := range 5 {
		view(t, node, "reader", fmt.Sprint(session))
	}
	awaitMirroredReport(t, node)
	dogeartest.Eventually(t, "the job has had its first run, and will not repair them first", func() bool {
		return m.primary.Count(t, `SELECT count(*) FROM river_job WHERE kind = 'reconcile_stores' AND state = 'completed'`) > 0
	})
	reconcile(t, node)
	m.primary.Exec(t, `DELETE FROM events WHERE session_id = '0'`)
	m.mirror.Exec(t, `DELETE FROM events WHERE session_id IN ('1', '2', '3')`)
	if diff := m.env.Run(t, "stores", "diff", "--site", "blog"); !strings.Contains(diff, "PRIMARY") || strings.Contains(diff, "differ: 0.") {
		t.Error(diff)
	}
	for _, repaired := range []int{4, 0} {
		if done := reconcile(t, node); done.Stores != 2 || done.Buckets == 0 || done.Repaired != repaired {
			t.Errorf("%+v, and %d events were missing", done, repaired)
		}
	}
	if diff := m.env.Run(t, "stores", "diff"); !strings.Contains(diff, "differ: 0.") {
		t.Error(diff)
	}
	if got := node.Query(t, `{ storeHealth { mirror { reachable answering owesErasure } } }`, nil); !strings.Contains(got, `true,"answering":true,"owesErasure":false`) {
		t.Error(got)
	}
	expectReply(t, "a wrong secret", node.Request(t, http.MethodPost, reconcileRoute, nil, "X-Cron-Secret: wrong"), http.StatusUnauthorized, "")
	expectCommandToFail(t, m.env, "stores diff --from yesterday", "--from")

	alone := dogeartest.On(m.primary.URL)
	expectCommandToFail(t, alone, "stores diff", "DOGEAR_MIRROR_URL")
	expectCommandToFail(t, alone.With("DOGEAR_MIRROR_URL=mysql://x"), "serve --listen 127.0.0.1:0", "DOGEAR_MIRROR_URL")
	single := alone.Serve(t)
	reply := single.Request(t, http.MethodPost, reconcileRoute, nil, "X-Cron-Secret: "+dogeartest.CronSecret)
	if expectReply(t, "with one store", reply, http.StatusOK, `"stores":1,"success":true`); !strings.Contains(reply.Body, "skipped") || readBlog(t, single).Degraded {
		t.Errorf("%+v", reply)
	}
}
