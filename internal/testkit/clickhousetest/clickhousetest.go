// Package clickhousetest gives each test a database of its own on the real ClickHouse engine.
// scripts/with-services starts one and names it in the environment.
package clickhousetest

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/secret"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

// Database is one that Dogear has yet to create.
type Database struct {
	// URL is for DOGEAR_CLICKHOUSE_URL.
	URL, Name string
	client    *wire.Client
}

// New returns a database on the shared server, which is dropped when the test ends.
func New(t testing.TB) *Database {
	t.Helper()
	d := on(t, pgtest.Setting(t, "DOGEAR_TEST_CLICKHOUSE_URL"))
	t.Cleanup(func() {
		// Not t.Context, which has ended by now.
		if err := d.client.Exec(context.Background(), "DROP DATABASE IF EXISTS "+d.Name+" SYNC", &wire.Args{}); err != nil {
			t.Error(err)
		}
	})
	return d
}

func on(t testing.TB, server string) *Database {
	address, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	name := "dogear_test_" + strings.ToLower(rand.Text())
	address.Path = name
	return &Database{URL: address.String(), Name: name, client: wire.NewClient(address, nil)}
}

// Exec runs a statement, in which $ stands for the database and a dot.
func (d *Database) Exec(t testing.TB, sql string) {
	t.Helper()
	if err := d.client.Exec(t.Context(), strings.ReplaceAll(sql, "$", d.Name+"."), &wire.Args{}); err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
}

// Texts returns the one column of a query, likewise.
func (d *Database) Texts(t testing.TB, sql string, args *wire.Args) (texts []string) {
	t.Helper()
	sql = "SELECT toString(*) FROM (" + strings.ReplaceAll(sql, "$", d.Name+".") + ")"
	err := d.client.Each(t.Context(), sql, args, func(r *wire.Reader) error {
		texts = append(texts, r.Text())
		return nil
	})
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return texts
}

// Count returns the number that a query selects.
func (d *Database) Count(t testing.TB, sql string) (count int) {
	t.Helper()
	if _, err := fmt.Sscan(strings.Join(d.Texts(t, sql, &wire.Args{}), ""), &count); err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return count
}

// System selects the database's rows of a system table.
func (d *Database) System(table string) string {
	return " FROM system." + table + " WHERE database = '" + d.Name + "'"
}

// TablesWhere returns the tables of visitors in which some row meets a condition. It also sees rows that are outdated.
func (d *Database) TablesWhere(t testing.TB, condition string, args *wire.Args) (holding []string) {
	t.Helper()
	for _, table := range d.Texts(t, "SELECT table"+d.System("columns")+" AND name = 'site'", args) {
		if len(d.Texts(t, "SELECT 1 FROM $"+table+" WHERE "+condition+" LIMIT 1", args)) > 0 {
			holding = append(holding, table)
		}
	}
	return holding
}

// ExpectNowhere fails t if a table or the record of a mutation holds any of texts, as text or in hexadecimal,
// or a table has a row under the key of a visitor with such an id.
func (d *Database) ExpectNowhere(t testing.TB, key secret.SuppressionKey, texts ...string) {
	t.Helper()
	if len(texts) == 0 {
		return
	}
	var args wire.Args
	var keys []uint64
	var spellings []string
	for _, text := range texts {
		keys, spellings = append(keys, binary.BigEndian.Uint64(key.Hash(text))), append(spellings, regexp.QuoteMeta(text))
	}
	pattern := args.String(strings.Join(spellings, "|"))
	const row = "formatRowNoNewline('RowBinary', *)"
	holding := d.TablesWhere(t, "match("+row+", "+pattern+") OR match(lower(hex("+row+")), "+pattern+") OR visitor IN "+wire.Numbers(&args, "UInt64", keys), &args)
	holding = append(holding, d.Texts(t, "SELECT 'mutations'"+d.System("mutations")+" AND match(command, "+pattern+")", &args)...)
	if len(holding) > 0 {
		t.Errorf("in ClickHouse, %v still hold one of %q", holding, texts)
	}
}
