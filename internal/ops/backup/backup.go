// Package backup owns the backup file: a ZIP archive of a manifest and one file a
// table, in the text format of COPY, and one for the events in ClickHouse. It holds no DDL, and so fits any edition.
package backup

import (
	"archive/zip"
	"compress/flate"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/clickhouse"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/secret"
	"github.com/dogear/dogear/migrations"
)

const (
	formatVersion = 1
	manifestName  = "dogear-backup.json"
	// sameText makes values read and write alike on servers that are set up differently.
	sameText = `SET LOCAL DateStyle = ISO; SET LOCAL TimeZone = UTC; SET LOCAL IntervalStyle = postgres; SET LOCAL bytea_output = hex;
		SET LOCAL extra_float_digits = 1; SET LOCAL statement_timeout = 0`
)

// mirrorTables are notes on one particular mirror. Without them, a restored primary sets its mirror up afresh.
var mirrorTables = []string{"mirror_state", "mirror_debts", "frozen_copies"}

// clickHouseTables are notes on one particular ClickHouse. A restore gives each site its place anew.
var clickHouseTables = []string{"site_stores", "clickhouse_state", "clickhouse_sites", "fold_steps"}

// uploadTable holds files that wait to be imported. They may name visitors, and no erasure could find them in it.
const uploadTable = "import_uploads"

// saltTable would let whoever has a backup work out that day's daily ids for good.
const saltTable = "daily_salts"

// Manifest says what a backup holds.
type Manifest struct {
	Format  int       `json:"format"`
	Schema  int64     `json:"schema"`
	TakenAt time.Time `json:"takenAt"`
	// Key is the fingerprint of the installation's suppression key.
	Key    []byte  `json:"key"`
	Tables []Table `json:"tables"`
	// ClickHouse describes the events of the sites whose home was there, if there were any.
	ClickHouse *Table `json:"clickhouse,omitempty"`
}

// Table describes one table's file.
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Rows    int64    `json:"rows"`
}

func (t Table) file() string { return "tables/" + t.Name + ".tsv" }

// Rows returns how many rows those tables have together.
func (m *Manifest) Rows(tables ...string) (rows int64) {
	for _, table := range m.Tables {
		if slices.Contains(tables, table.Name) {
			rows += table.Rows
		}
	}
	return rows
}

func carried(schema int64) []string {
	return slices.DeleteFunc(migrations.Tables(schema), func(table string) bool {
		return table == uploadTable || table == saltTable || slices.Contains(mirrorTables, table) || slices.Contains(clickHouseTables, table)
	})
}

func quoted(names ...string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = pgx.Identifier{name}.Sanitize()
	}
	return strings.Join(quoted, ", ")
}

// Write backs a database up as it is at one moment, without migrating it. Servers may go on using it.
// The events in ClickHouse, which may be nil if no site's are, are as of a later moment.
func Write(ctx context.Context, pool *pgxpool.Pool, there *clickhouse.Server, w io.Writer) (*Manifest, error) {
	schema, err := migrations.Version(ctx, pool)
	if err != nil {
		return nil, err
	} else if schema == 0 {
		return nil, fault.NotFound("there is nothing to back up: Dogear has never used this database")
	}
	manifest := &Manifest{Format: formatVersion, Schema: schema, TakenAt: time.Now().UTC().Truncate(time.Second)}
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	create := func(name string) (io.Writer, error) {
		return archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: manifest.TakenAt})
	}
	err = db.Read(ctx, pool, func(tx *db.Tx) error {
		// Locked before the snapshot is taken: a chunk that is dropped or compressed is gone from older snapshots too.
		if _, err := tx.Pgx.Exec(ctx, sameText+`; LOCK TABLE `+quoted(carried(schema)...)+` IN ACCESS SHARE MODE`); err != nil {
			return err
		}
		if manifest.Key, err = fingerprint(ctx, tx); err != nil {
			return err
		}
		if slices.Contains(migrations.Tables(schema), clickHouseTables[0]) {
			if manifest.ClickHouse, err = writeClickHouse(ctx, tx, there, create); err != nil {
				return err
			}
		}
		for _, name := range carried(schema) {
			table, err := writeTable(ctx, tx, name, create)
			if err != nil {
				return fmt.Errorf("back up %s: %w", name, err)
			}
			manifest.Tables = append(manifest.Tables, table)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	file, err := create(manifestName)
	if err == nil {
		err = json.NewEncoder(file).Encode(manifest)
	}
	if err != nil {
		return nil, err
	}
	return manifest, archive.Close()
}

func writeTable(ctx context.Context, tx *db.Tx, name string, create func(string) (io.Writer, error)) (Table, error) {
	table := Table{Name: name}
	err := tx.Pgx.QueryRow(ctx, `SELECT array_agg(attname::text ORDER BY attnum) FROM pg_attribute
		WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''`, name).Scan(&table.Columns)
	if err != nil {
		return table, err
	}
	file, err := create(table.file())
	if err != nil {
		return table, err
	}
	// COPY of the table itself would skip a hypertable's chunks.
	copied, err := tx.Pgx.Conn().PgConn().CopyTo(ctx, file, fmt.Sprintf(`COPY (SELECT %s FROM %s) TO STDOUT`, quoted(table.Columns...), quoted(name)))
	table.Rows = copied.RowsAffected()
	return table, err
}

// fingerprint returns nothing for a database that has no suppression key yet.
func fingerprint(ctx context.Context, tx *db.Tx) ([]byte, error) {
	key, err := tx.SecretGet(ctx, secret.SuppressionKeyName)
	if db.IsMissing(err) {
		return nil, nil
	}
	return secret.SuppressionKey(key).Fingerprint(), err
}
