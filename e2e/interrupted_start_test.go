package e2e

import (
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

// waitingAddress finds the address of a node that waits for its database.
const waitingAddress = `waiting for the database.*listening"?[=:]"?([0-9.]+:\d+)`

// refuseSecret fails each write of one secret with the given error, and lets the probe of the database pass.
func refuseSecret(t *testing.T, database *pgtest.Database, name, condition string) (allow func()) {
	t.Helper()
	database.Exec(t, `CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE `+condition+`; END'`)
	database.Exec(t, `CREATE TRIGGER refuse BEFORE INSERT ON secrets FOR EACH ROW WHEN (new.name = '`+name+`') EXECUTE FUNCTION refuse()`)
	return func() { database.Exec(t, `DROP TRIGGER refuse ON secrets`) }
}

func TestACollectorWaitsAgainIfAWriteOfItsStartFindsTheDatabaseReadOnly(t *testing.T) {
	t.Parallel()
	// These are the first write of a start, and the last, by when every part has been started.
	for _, secret := range []string{"suppression_key", "admin_token_digest"} {
		t.Run(secret, func(t *testing.T) {
			t.Parallel()
			database := pgtest.Plain.Migrated(t)
			env := dogeartest.On(database.URL, "DOGEAR_ADMIN_TOKEN=")
			env.Run(t, "site", "create", "blog")
			allow := refuseSecret(t, database, secret, "read_only_sql_transaction")

			node := env.Start(t, "--role", "collector")
			node.AwaitAddress(t, waitingAddress)
			allow()
			dogeartest.Eventually(t, "it stores beacons", func() bool { return storesView(t, node, "late") })
			if shown := strings.Count(node.Log(), "Admin token"); shown != 1 {
				t.Errorf("the admin token was shown %d times", shown)
			}
		})
	}
}

func TestACollectorWaitsAgainIfTheDatabaseGoesWhileItStarts(t *testing.T) {
	t.Parallel()
	database := pgtest.Plain.Migrated(t)
	dogeartest.On(database.URL).Run(t, "site", "create", "blog")
	relay := database.Relay(t)
	release := database.Hold(t, `INSERT INTO secrets (name, value) VALUES ('link_author', 'team-held')`)
	node := dogeartest.On(relay.URL).Start(t, "--role", "collector")
	dogeartest.Eventually(t, "the start is half done", func() bool {
		return database.Count(t, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'`) > 0
	})

	relay.Cut()
	node.AwaitAddress(t, waitingAddress)
	release()
	relay.Restore()
	dogeartest.Eventually(t, "it stores beacons", func() bool { return storesView(t, node, "late") })
	if age := node.Metric(t, "dogear_app_rollup_age_seconds"); age != 0 {
		t.Errorf("a gauge of the first try reads %v", age)
	}
}

func TestACollectorExitsIfItsStartFailsForAnotherCause(t *testing.T) {
	t.Parallel()
	database := pgtest.Plain.Migrated(t)
	refuseSecret(t, database, "link_author", "insufficient_privilege")
	node := dogeartest.On(database.URL).Start(t, "--role", "collector")
	if code := node.Wait(t); code != 1 || !strings.Contains(node.Log(), "SQLSTATE 42501") {
		t.Errorf("it ended with %d, or did not name the cause", code)
	}
}

// PgBouncer's connection stays read-only for as long as it lives, and every start would be handed it again.
func TestARefusedStartLeavesNoReadOnlyConnectionInPgBouncer(t *testing.T) {
	t.Parallel()
	database := pgtest.Plain.Migrated(t)
	env := dogeartest.On(startPgBouncer(t, database))
	restore := database.MakeReadOnly(t)
	if refused := env.Try(t, "", "site", "create", "blog"); !strings.Contains(refused.Stderr, "read-only") {
		t.Fatalf("while the database was read-only: %+v", refused)
	}
	restore()
	// A start opens two at most, and each that is refused ends one.
	for refusals := 0; env.Try(t, "", "site", "create", "blog").Code != 0; refusals++ {
		if refusals == 2 {
			t.Fatal("a third start was refused after the database became writable")
		}
	}
}
