package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/postgres"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
)

// pgbouncerConfig is hostile to anything that leans on a session: transactions take
// turns on the server's connections, and each connection is reset after each one.
// The pool has the least size that docs/install.md gives for two nodes.
const pgbouncerConfig = `
[databases]
dogear = host=%s port=%d dbname=%s user=%s password='%s'
[pgbouncer]
unix_socket_dir = %s
listen_port = 6432
auth_type = any
admin_users = dogear
pool_mode = transaction
default_pool_size = 6
server_round_robin = 1
server_reset_query = DISCARD ALL
server_reset_query_always = 1
log_connections = 0
log_disconnections = 0
`

// startPgBouncer returns a URL that reaches database through PgBouncer.
func startPgBouncer(t *testing.T, database *pgtest.Database) string {
	binary := pgtest.Setting(t, "DOGEAR_TEST_PGBOUNCER")
	server, err := pgx.ParseConfig(database.URL)
	if err != nil {
		t.Fatal(err)
	}
	dir, err := os.MkdirTemp("/tmp", "dogear-pgbouncer") //nolint:usetesting // a socket's path must be short, and nobody must reach it
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	writeProgramFile(t, dir, "config", fmt.Sprintf(pgbouncerConfig, server.Host, server.Port, server.Database, server.User, server.Password, dir))

	command := exec.Command(binary, filepath.Join(dir, "config"))
	if os.Geteuid() == 0 { // which PgBouncer refuses
		command.Args = append(command.Args, "--user", "nobody")
		if out, err := exec.Command("chown", "nobody", dir).CombinedOutput(); err != nil {
			t.Fatalf("chown: %v: %s", err, out)
		}
	}
	startListeningProgram(t, command, "unix", filepath.Join(dir, ".s.PGSQL.6432"))
	return "postgres://dogear@/dogear?port=6432&host=" + url.QueryEscape(dir)
}

// The pool is set up as the one that beacons are written through, which keeps its plans unless it finds a pooler.
func TestForcedRacesHoldOnTheBeaconsPool(t *testing.T) {
	t.Parallel()
	for name, route := range map[string]func(*testing.T, *pgtest.Database) string{
		"direct":            func(_ *testing.T, database *pgtest.Database) string { return database.URL },
		"through PgBouncer": startPgBouncer,
	} {
		t.Run(name, func(t *testing.T) {
			storetest.RunRaces(t, pgtest.Plain, func(t *testing.T, primary *storetest.Fixture) (store.Parts, storetest.Engine) {
				pool, err := db.Open(t.Context(), route(t, primary.Database), 4, db.PrepareForBeacons)
				storetest.Must(t, err)
				t.Cleanup(pool.Close)
				_, engine := storetest.OpenPostgres(t, primary)
				return postgres.New(pool, primary.Key, primary.Now).Parts(), engine
			})
		})
	}
}

func TestThroughPgBouncer(t *testing.T) {
	pgtest.EachEdition(t, func(t *testing.T, server pgtest.Server) {
		database := server.Empty(t)
		env := dogeartest.On(startPgBouncer(t, database))

		// Two commands migrate the empty database at once.
		var group sync.WaitGroup
		for _, args := range [][]string{{"migrate"}, {"site", "create", "blog"}} {
			command := env.Command(t, args...)
			group.Go(func() {
				if out, err := command.CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%s", args, err, out)
				}
			})
		}
		if group.Wait(); t.Failed() {
			return
		}
		nodes := []*dogeartest.Server{env.Serve(t), env.Serve(t)}

		// Each of 20 visitors reads half of one page. Both nodes get every beacon.
		now := time.Now().UTC()
		for i := range 40 {
			beacon := fmt.Sprintf(`{"schemaVersion": 1, "site": "blog", "visitorId": "pooled-%d", "events": [
				{"type": "pageview", "ts": %[2]d, "sessionId": "s", "path": "/blog/a"},
				{"type": "read_depth", "ts": %[2]d, "sessionId": "s", "path": "/blog/a", "depth": 50}]}`, i/2, now.UnixMilli())
			group.Go(func() {
				reply, err := nodes[i%2].TryRequest(http.MethodPost, "/api/telemetry/collect", beacon)
				if err != nil || reply.Body != `{"success":true,"accepted":2}` {
					t.Errorf("collect: %+v, %v", reply, err)
				}
			})
		}
		group.Wait()

		reports := func(readers int) bool {
			return nodes[1].Query(t, `query($day: Date!) { site(slug: "blog") {
				contentPerformance(range: {from: $day, to: $day}) { totals { views uniqueVisitors reads50 } } } }`,
				dogeartest.Object{"day": now.Format(time.DateOnly)},
			) == fmt.Sprintf(`{"site":{"contentPerformance":{"totals":{"views":%d,"uniqueVisitors":%[1]d,"reads50":%[1]d}}}}`, readers)
		}
		dogeartest.Eventually(t, "the periodic job has rolled the beacons up", func() bool { return reports(20) })

		// Import copies rows in, and export streams them out.
		line := fmt.Sprintf(`{"visitorId": "imported", "ts": %d, "sessionId": "s", "path": "/blog/a", "type": `, now.UnixMilli())
		if out := env.Try(t, line+`"pageview"}`+"\n"+line+`"read_depth", "depth": 50}`, "import", "--site", "blog", "-"); out.Code != 0 {
			t.Fatalf("import: %+v", out)
		}
		if nodes[0].RollUp(t); !reports(21) {
			t.Error("the report lacks the imported reader")
		}
		if lines := strings.Count(env.Run(t, "export", "--site", "blog"), "\n"); lines != 42 {
			t.Errorf("exported %d events, want 42", lines)
		}

		for _, node := range nodes {
			if code := node.Stop(t); code != 0 || strings.Contains(node.Log(), "level=ERROR") {
				t.Errorf("exit %d:\n%s", code, node.Log())
			}
		}
	})
}
