package clickhouse_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/clickhouse"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/clickhousetest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/erasure"
)

func expectFailure(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v, want an error with %q and no password", err, text)
	}
}

func TestABadAddressIsNamed(t *testing.T) {
	t.Parallel()
	other := httptest.NewServer(http.NotFoundHandler())
	closed := httptest.NewServer(nil)
	closed.Close()
	defer other.Close()
	at := func(server *httptest.Server) string { return "http://me:secret@" + server.Listener.Addr().String() }
	for address, want := range map[string]string{
		"clickhouse://me:secret@localhost:9000/dogear": "HTTP interface", "localhost:8123": "HTTP interface",
		at(other): "name of a database", at(other) + "/a;b": "name of a database",
		at(other) + "/a?cluster=a'": "only option", at(other) + "/a?async_insert=1": "only option",
		at(other) + "/a": "404 Not Found, and not as ClickHouse", at(closed) + "/a": "reach ClickHouse at 127.0.0.1",
	} {
		_, err := clickhouse.Connect(t.Context(), address)
		expectFailure(t, err, want)
	}
}

func TestAnOldVersionIsRefused(t *testing.T) {
	t.Parallel()
	for version, refused := range map[string]bool{"25.8.12.1": true, "26.2.9.1": true, "26.3.1.1": false, "26.10.1.1": false, "27.1.1.1": false} {
		proxy := clickhousetest.New(t).Proxy(t)
		proxy.Rewrite = func(body []byte) []byte { return bytes.Replace(body, []byte("version()"), []byte("'"+version+"'"), 1) }
		if _, err := clickhouse.Connect(t.Context(), proxy.URL); refused {
			expectFailure(t, err, "ClickHouse "+version+", and Dogear needs 26.3 or later")
		} else {
			must(t, err)
		}
	}
}

func TestADatabaseBelongsToOneInstallationAndThatToOneDatabase(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.Append(t, storetest.Pageview(f.blog, "1", f.Now()))
	f.RollUp(t)
	open := func(address string, primary *storetest.Fixture) error {
		server, err := clickhouse.Connect(t.Context(), address)
		must(t, err)
		_, err = server.Open(t.Context(), primary.Pool, primary.Key, f.Now)
		return err
	}
	expectFailure(t, open(f.Database.URL, storetest.New(t, pgtest.Plain)), "belongs to another installation")
	expectFailure(t, open(clickhousetest.New(t).URL, f.Primary), "has events in another")
	f.Primary.Exec(t, "UPDATE site_stores SET home = 'postgres'")
	expectFailure(t, open(f.Database.URL, f.Primary), "as after a restore without it")
	f.Primary.Exec(t, "UPDATE site_stores SET home = 'clickhouse'")

	// As after a release with a new dimension, and a Postgres that was set back to before an erasure.
	f.erase(t, f.blog, erasure.Subject{ID: "nobody"})
	f.Database.Exec(t, "ALTER TABLE $folded_rows DROP COLUMN SOURCE")
	f.Primary.Exec(t, "UPDATE clickhouse_state SET epoch = 0; UPDATE clickhouse_sites SET fold_version = 1")
	must(t, open(f.Database.URL, f.Primary))
	other := storetest.Pageview(f.blog, "2", f.Now())
	other.VisitorID, other.ReferrerHost = "another", "www.reddit.com"
	f.Append(t, other)
	today := explore.Selection{Range: calendar.Range{From: f.Reports.Today(f.blog), To: f.Reports.Today(f.blog)}}
	_, exactBefore := storetest.Explore(t, f.Reports, f.blog, today)
	f.RollUp(t)
	if rows, exact := storetest.Explore(t, f.Reports, f.blog, today, explore.Source); exactBefore || !exact || len(rows) != 3 || rows["Reddit"]["views"] != int64(1) {
		t.Errorf("the sources are %v, exact: %v, and before the rebuild: %v", rows, exact, exactBefore)
	}
}

// The engine has no Keeper, so the proxy takes replication and ON CLUSTER out of each statement, once ClickHouse has parsed it whole.
// Inserts and reads go through Distributed tables and cluster(), to one shard, which is the engine itself.
func TestAClusterOfOneShard(t *testing.T) {
	t.Parallel()
	database := clickhousetest.New(t)
	if database.Count(t, "SELECT count() FROM system.clusters WHERE cluster = 'alone'") == 0 {
		t.Skip("this server has no cluster named alone")
	}
	proxy, needsKeeper := database.Proxy(t), regexp.MustCompile(` ON CLUSTER alone|Replicated|'/clickhouse/tables/[^']*', '\{replica\}'(, )?`)
	statement := regexp.MustCompile(`(?s)(CREATE|ALTER|TRUNCATE) .*? ON CLUSTER alone.*?\r\n`)
	proxy.Without = "prefer_localhost_replica"
	proxy.Rewrite = func(body []byte) []byte {
		if sql := statement.Find(body); sql != nil {
			var args wire.Args
			database.Texts(t, "SELECT formatQuery("+args.String(string(sql))+")", &args)
		}
		return needsKeeper.ReplaceAll(body, nil)
	}
	f := fixture{Spread: storetest.AddClickHouseAt(t, storetest.New(t, pgtest.Plain), database, proxy, proxy.URL+"?cluster=alone")}
	f.blog = f.Site(t, "blog", "UTC")
	random, days := storetest.Seeded(1), f.LastDays(f.blog, 2)
	events := bruteforce.GenerateVisits(random, f.blog, days, 300)
	f.Append(t, events...)
	f.RollUp(t)
	f.erase(t, f.blog, erasure.Subject{ID: bruteforce.VisitorID(1)})
	f.ExpectNowhere(t, bruteforce.VisitorID(1))
	events = storetest.Without(events, bruteforce.VisitorID(1))
	f.Check(t, f.blog, days, events)
	explorer := bruteforce.Of(f.blog, events).Explorer(f.Now())
	explorer.Check(t, f.Reports, days, random, 3)
	explorer.CheckFunnels(t, f.Reports, days, random, 3)
	explorer.CheckInfluences(t, f.Reports, days, random, 2)
	f.answers(t, f.blog, days)
	before := storetest.Figures(t, f.Reports, f.blog, days)
	f.Advance(calendar.DefaultRetention + 2*day)
	must(t, f.Stores.Expire(t.Context()))
	f.ExpectNowhere(t, "visitor-")
	storetest.ExpectSame(t, "the frozen days", before, storetest.Figures(t, f.Reports, f.blog, days))
}
