package e2e

import (
	"net/http"
	"testing"

	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

// storesView reports whether the node acknowledged a view of the site blog.
func storesView(t *testing.T, node *dogeartest.Server, visitor string) bool {
	t.Helper()
	reply, _ := node.TryRequest(http.MethodPost, beaconRoute, engagementSite{slug: "blog"}.beacon(visitor, pageviewOf("/a")))
	return reply.Body == acceptedReply(1)
}

func TestCollectionResumesAfterTheDatabaseWasReadOnly(t *testing.T) {
	t.Parallel()
	for name, urlOf := range map[string]func(*testing.T, *pgtest.Database) string{
		"directly":          func(_ *testing.T, database *pgtest.Database) string { return database.URL },
		"through PgBouncer": startPgBouncer,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			database := pgtest.Plain.Empty(t)
			env := dogeartest.On(urlOf(t, database))
			env.Run(t, "site", "create", "blog")
			node := env.Serve(t)
			if !storesView(t, node, "before") {
				t.Fatal("a beacon was not stored")
			}

			restore := database.MakeReadOnly(t)
			for range 8 {
				if storesView(t, node, "during") {
					t.Fatal("a beacon was acknowledged while the database was read-only")
				}
			}
			late := env.Start(t, "--role", "collector")
			late.AwaitAddress(t, waitingAddress)
			expectReply(t, "readiness", node.Request(t, http.MethodGet, "/readyz", nil), http.StatusServiceUnavailable, "")

			restore()
			dogeartest.Eventually(t, "beacons are stored", func() bool { return storesView(t, node, "after") })
			dogeartest.Eventually(t, "the collector that started meanwhile stores them", func() bool { return storesView(t, late, "late") })
			dogeartest.Eventually(t, "the jobs have rolled them up", func() bool {
				return database.Count(t, `SELECT count(*) FROM session_pages`) == 3
			})
		})
	}
}
