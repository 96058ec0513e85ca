package migrations_test

import (
	"testing"

	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
)

// Postgres keeps the last sample of a column that it no longer analyses, past any erasure.
func TestEveryColumnThatCanHoldASendersTextIsStillAnalysed(t *testing.T) {
	t.Parallel()
	var skipped string
	storetest.Must(t, storetest.New(t, pgtest.Plain).Pool.QueryRow(t.Context(), `
		SELECT string_agg(attname, ' ' ORDER BY attname) FROM pg_attribute JOIN pg_class table_ ON table_.oid = attrelid
		WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r' AND attnum > 0 AND NOT attisdropped AND attstattarget = 0
			AND atttypid <> ALL ('{bool, int2, int4, int8, int4[]}'::regtype[])`).Scan(&skipped))
	storetest.ExpectSame(t, "the texts with no statistics: the salt, and those from fixed lists", "bot_kind bot_purpose browser country device entry_channel half language os region", skipped)
}
