package storetest

import (
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/dogear/dogear/internal/engagement/daycolumn"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

// OpenPostgres is the Open of the store in the primary itself.
func OpenPostgres(_ *testing.T, primary *Fixture) (store.Parts, Engine) {
	return primary.Store.Parts(), postgresEngine{primary.Database}
}

type postgresEngine struct{ *pgtest.Database }

// locks stop the statement of each step.
var locks = map[Step]string{
	AppendWrites:       `SELECT pg_advisory_xact_lock(7)`,
	AppendCommits:      `SELECT pg_advisory_xact_lock(7)`,
	RollupWrites:       `LOCK TABLE content_days`,
	SuppressionCommits: `LOCK TABLE erasure_visitors`,
}

// triggers make a write wait for its lock. A lock on a table would stop it earlier, while its statements are being described.
var triggers = map[Step]string{
	AppendWrites: `CREATE OR REPLACE TRIGGER wait BEFORE INSERT ON events FOR EACH ROW EXECUTE FUNCTION wait()`,
	// A deferred trigger runs at the commit.
	AppendCommits: `CREATE CONSTRAINT TRIGGER wait AFTER INSERT ON rollup_marks INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION wait()`,
}

func (e postgresEngine) Pause(t testing.TB, step Step) (resume func()) {
	t.Helper()
	if trigger, needed := triggers[step]; needed {
		e.Exec(t, `CREATE OR REPLACE FUNCTION wait() RETURNS trigger LANGUAGE plpgsql
			AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(7); RETURN NEW; END'`)
		e.Exec(t, trigger)
	}
	return e.Hold(t, locks[step])
}

// ExpectNowhere also looks inside the compressed columns.
func (e postgresEngine) ExpectNowhere(t testing.TB, texts ...string) {
	t.Helper()
	e.Database.ExpectNowhere(t, texts...)
	rows, _ := e.Pool.Query(t.Context(), `SELECT names, ends, data FROM day_parts UNION ALL SELECT names, ends, data FROM day_totals`)
	stored, err := pgx.CollectRows(rows, pgx.RowToStructByPos[daycolumn.Packed])
	Must(t, err)
	var all daycolumn.Column[uint64]
	for _, packed := range stored {
		for _, name := range packed.Names {
			Must(t, all.Append(packed.Column(name)))
		}
	}
	for value := range uint64(all.Labels()) {
		label := string(all.Label(value))
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(label, text) }) {
			t.Errorf("a column still has the label %q", label)
		}
	}
}

func (e postgresEngine) ExpectNoRowsOf(t testing.TB, siteID int32) {
	t.Helper()
	if tables := e.TablesWhere(t, "site_id", siteID); len(tables) > 0 {
		t.Errorf("the site still has rows in %v", tables)
	}
}
