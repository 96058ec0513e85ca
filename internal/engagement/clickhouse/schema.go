package clickhouse

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
)

type column struct{ name, columnType string }

// table is a ReplacingMergeTree. Each also has the column epoch: see fence.go.
type table struct {
	name    string
	columns []column
	// version decides which row of a key stays. Without it, the last to be stored does.
	version string
	// unwritten are its other columns, and its indexes.
	unwritten      []string
	keys, settings string
}

const labelType = "LowCardinality(String)"

var (
	// An hour comes before the visitor, so that the latest events lie together. A partition is a UTC day.
	eventsTable = table{
		name: "events", columns: append([]column{{"hour", "UInt32"}, {"visitor", "UInt64"}}, columnsOf(eventFields)...),
		unwritten: []string{
			"inserted DateTime64(3, 'UTC') DEFAULT now64(3)", "INDEX inserted inserted TYPE minmax GRANULARITY 8",
		},
		keys: "PARTITION BY intDiv(hour, 24) PRIMARY KEY (site, hour, visitor) ORDER BY (site, hour, visitor, ts, id)",
		// It takes many small inserts, each of which pays for every stream that a column has, and is merged again and again.
		settings: `index_granularity = 2048, min_parts_to_merge_at_once = 10, ratio_of_defaults_for_sparse_serialization = 1,
			string_serialization_version = 'single_stream', write_marks_for_substreams_in_compact_parts = 0`,
	}
	// n is a row's place in its visitor's day.
	rowsTable = table{
		name: "folded_rows", columns: rowColumns(), version: "version",
		keys: "PARTITION BY toUInt16(date) ORDER BY (site, date, visitor, n)", settings: "index_granularity = 8192",
	}
	// A rollup looks up scattered visitors here, hence the small granules.
	daysTable = table{
		name: "visitor_days", columns: dayColumns, version: "version", settings: "index_granularity = 512",
		keys: "PARTITION BY toYYYYMM(date) ORDER BY (site, visitor, date)",
	}
	factsTable = table{name: "page_facts", columns: factColumns, version: "version", settings: "index_granularity = 1024", keys: "ORDER BY (site, kind, path, host)"}

	// visitorTables can single someone out. An erasure finds its way by the events, so they are last.
	visitorTables = []*table{&factsTable, &rowsTable, &daysTable, &eventsTable}

	// installationTable has the fingerprint of the installation's key.
	installationTable = table{name: "installation", columns: []column{{"visitor", "UInt64"}, {"fingerprint", "String"}}, settings: "index_granularity = 8192", keys: "ORDER BY fingerprint"}
	allTables         = append([]*table{&installationTable}, visitorTables...)
)

const tableSettings = `default_compression_codec = 'ZSTD(1)', max_compress_block_size = 262144, auto_statistics_types = '', ` +
	// A part is on disk before it counts as stored or merged.
	`fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1, min_compressed_bytes_to_fsync_after_fetch = 1, ` +
	// So the parts that it replaces can go at once, which an erasure waits for. By default they would stay for eight minutes.
	`old_parts_lifetime = 0, cleanup_delay_period = 1, max_cleanup_delay_period = 2, cleanup_delay_period_random_add = 0, ` +
	// A day that has come to rest ends as one part, on which FINAL costs nothing.
	`min_age_to_force_merge_seconds = 3600, min_age_to_force_merge_on_partition_only = 1`

func (c column) definition() string {
	if c.name == "ts" || c.name == "ms" {
		return c.name + " " + c.columnType + " CODEC(Delta, ZSTD(1))"
	}
	return c.name + " " + c.columnType
}

func (t *table) written() []column { return append([]column{{"epoch", "UInt32"}}, t.columns...) }

func (t *table) names() (names []string) {
	for _, c := range t.written() {
		names = append(names, c.name)
	}
	return names
}

// statements makes a table if it is missing, and gives it the columns that it lacks, as a new dimension's.
func (s *Server) statements(t *table, has func(table, column string) bool) (statements []string) {
	var definitions []string
	for _, c := range t.written() {
		definitions = append(definitions, c.definition())
	}
	engine, names := "ReplacingMergeTree("+t.version+")", []string{t.name}
	if s.cluster != "" {
		place := fmt.Sprintf("'/clickhouse/tables/{shard}/%s/%s', '{replica}'", s.database, t.name)
		engine, names = "ReplicatedReplacingMergeTree("+strings.TrimSuffix(place+", "+t.version, ", ")+")", append(names, t.name+"_all")
	}
	create := []string{
		fmt.Sprintf("(%s) ENGINE = %s %s SETTINGS %s, %s",
			strings.Join(slices.Concat(definitions, t.unwritten), ", "), engine, t.keys, t.settings, tableSettings),
		fmt.Sprintf("AS %s ENGINE = Distributed('%s', '%s', '%s', visitor)", s.local(t.name), s.cluster, s.database, t.name),
	}
	for i, name := range names {
		if !has(name, "epoch") {
			statements = append(statements, "CREATE TABLE IF NOT EXISTS "+s.local(name)+s.onCluster()+" "+create[i])
			continue
		}
		for _, c := range t.written() {
			if !has(name, c.name) {
				statements = append(statements, "ALTER TABLE "+s.local(name)+s.onCluster()+" ADD COLUMN IF NOT EXISTS "+c.definition())
			}
		}
	}
	return statements
}

func (s *Server) existingColumns(ctx context.Context) (map[[2]string]bool, error) {
	q, existing := s.query(), map[[2]string]bool{}
	return existing, q.whole(ctx, "SELECT table, name FROM system.columns WHERE database = "+q.String(s.database),
		func(r *wire.Reader) { existing[[2]string{r.Text(), r.Text()}] = true })
}

func (s *Store) ensureSchema(ctx context.Context) error {
	existing, err := s.existingColumns(ctx)
	var statements []string
	if len(existing) == 0 {
		statements = []string{"CREATE DATABASE IF NOT EXISTS " + s.database + s.onCluster()}
	}
	for _, t := range allTables {
		statements = append(statements, s.statements(t, func(table, column string) bool { return existing[[2]string{table, column}] })...)
	}
	if err != nil || len(statements) == 0 {
		return err
	}
	return s.changing(ctx, func() (err error) {
		for i := 0; err == nil && i < len(statements); i++ {
			err = s.client.Exec(ctx, statements[i], &wire.Args{})
		}
		return err
	})
}

// changing runs work while no other node changes the tables or deletes from them.
func (s *Store) changing(ctx context.Context, work func() error) error {
	return db.Write(ctx, s.pool, func(tx *db.Tx) error {
		if err := tx.Lock(ctx, db.ClickHouseChangeLock); err != nil {
			return err
		}
		return work()
	})
}
