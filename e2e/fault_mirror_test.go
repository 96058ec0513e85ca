//go:build unix

package e2e

import (
	"testing"
	"time"

	"github.com/dogear/dogear/internal/engagement/postgres"
	"github.com/dogear/dogear/internal/secret"
	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/site"
)

func TestNothingAcknowledgedIsLostAndNobodyErasedReturnsUnderFaults(t *testing.T) {
	t.Parallel()
	m := newMirrored(t, ownPostgres(t), pgtest.Apache)
	(&faulty{env: m.env, primary: m.primary, second: m}).run(t)
}

func (m mirrored) faults(*testing.T) []func() {
	return []func(){m.relay.Cut, m.relay.Freeze, m.relay.Restore}
}

func (m mirrored) verify(t *testing.T, node *dogeartest.Server, _ *site.Site, erased []string, check copyCheck) {
	m.relay.Restore()
	dogeartest.Eventually(t, "the stores have caught up, with no reconciliation asked for", func() bool {
		return hasCaughtUp(t, node) && node.Metric(t, "dogear_mirror_dirty_hours") == 0
	})
	key, err := secret.LoadSuppressionKey(t.Context(), m.primary.Pool)
	storetest.Must(t, err)
	for name, database := range map[string]*pgtest.Database{"the primary": m.primary, "the mirror": m.mirror} {
		held := postgres.New(database.Pool, key, time.Now)
		check(name, held, held)
	}
	m.mirror.ExpectNowhere(t, erased...)
	if done := reconcile(t, node); done.Repaired != 0 {
		t.Errorf("reconciliation still found work: %+v", done)
	}
}
