package bench

import (
	"testing"

	"github.com/dogear/dogear/internal/testkit/pgtest"
)

// derivedTables are what the database holds beside raw events, in the groups that the manual gives.
var derivedTables = []struct {
	name   string
	tables []string
}{
	{"session pages", []string{"session_pages"}},
	{"day columns and visitor numbers", []string{"day_parts", "visitor_numbers"}},
	{"rollups", []string{"content_days", "content_returns", "arrival_days", "label_days", "crawler_days", "content_scopes", "page_facts"}},
	{"shares and marks", []string{"share_events", "rollup_marks"}},
}

// describeDisk first has the columnstore, if there is one, take the chunks that its policy would have by now.
func describeDisk(b *testing.B, d *pgtest.Database) {
	if d.Count(b, `SELECT count(*) WHERE current_setting('timescaledb.license', true) = 'timescale'`) > 0 {
		d.Exec(b, `SELECT compress_chunk(chunk, if_not_compressed => true)
			FROM timescaledb_information.jobs, show_chunks('events', older_than => (config ->> 'compress_after')::interval) chunk
			WHERE hypertable_name = 'events' AND proc_name = 'policy_compression'`)
	}
	events, rest := d.Count(b, `SELECT count(*) FROM events`), d.Count(b, `SELECT pg_database_size(current_database())`)
	figure("Disk, the whole database", "%d bytes an event", rest/events)
	for _, group := range derivedTables {
		bytes := d.Count(b, `SELECT coalesce(sum(pg_total_relation_size(to_regclass(name))), 0) FROM unnest($1::text[]) name`, group.tables)
		rest -= bytes
		figure("  "+group.name, "%d", bytes/events)
	}
	figure("  raw events, and all else", "%d", rest/events)
}
