package storetest

import (
	"context"
	"fmt"
	"testing"

	"github.com/dogear/dogear/internal/engagement/clickhouse"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/placement"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/testkit/clickhousetest"
	"github.com/dogear/dogear/internal/workspace/erasure"
)

// Spread is an installation with ClickHouse. Its Services reach each site at its home, which is there for a new one.
type Spread struct {
	*Services
	Primary    *Fixture
	ClickHouse *clickhouse.Store
	Stores     *placement.Stores
	Database   *clickhousetest.Database
	Proxy      *clickhousetest.Proxy
}

// AddClickHouse gives the installation in primary a new database there, behind a proxy.
func AddClickHouse(t testing.TB, primary *Fixture) *Spread {
	t.Helper()
	database := clickhousetest.New(t)
	proxy := database.Proxy(t)
	return AddClickHouseAt(t, primary, database, proxy, proxy.URL)
}

// AddClickHouseAt is AddClickHouse with a database that the test has prepared, at that address.
func AddClickHouseAt(t testing.TB, primary *Fixture, database *clickhousetest.Database, proxy *clickhousetest.Proxy, address string) *Spread {
	t.Helper()
	server, err := clickhouse.Connect(t.Context(), address)
	Must(t, err)
	t.Cleanup(server.Close)
	s := &Spread{Primary: primary, Database: database, Proxy: proxy}
	s.ClickHouse, err = server.Open(t.Context(), primary.Pool, primary.Key, primary.Now)
	Must(t, err)
	s.Stores = placement.New(primary.Pool, primary.Store, s.ClickHouse, primary.Now)
	primary.Sites.AfterCreate(placement.InClickHouse)
	s.Services = primary.on(store.Parts{
		Log: routedLog{s.ClickHouse, s.Stores}, Querier: s.ClickHouse, Holder: spreadHolder{s.Stores, primary.Store}, Upkeep: s.Stores, Replica: primary.Store,
	})
	s.Reports = report.NewService(s.Stores.Read, primary.Now)
	return s
}

// routedLog writes as the product does, and reads ClickHouse.
type routedLog struct {
	store.EventLog
	stores *placement.Stores
}

func (l routedLog) Append(ctx context.Context, events []event.Event) (event.Receipt, error) {
	return l.stores.Append(ctx, events)
}

// spreadHolder erases as the product does. The suppression records are those of Postgres.
type spreadHolder struct {
	*placement.Stores
	suppressions
}

type suppressions interface {
	Suppress(ctx context.Context, siteID int32, hashes [][]byte) error
	Suppressions(ctx context.Context, siteID int32) ([][]byte, error)
	Suppressed(ctx context.Context, siteID int32, visitorIDs []string) (map[string]bool, error)
}

// OpenClickHouse is the Open of a store there.
func OpenClickHouse(t *testing.T, primary *Fixture) (store.Parts, Engine) {
	s := AddClickHouse(t, primary)
	return s.Parts, s
}

// Erasures returns a new service on both stores. Its jobs are inserted, and nothing works them.
func (s *Spread) Erasures(t testing.TB) *erasure.Service { return s.Primary.erasuresIn(t, s.Stores) }

// Pause implements Engine. An insert is one step, so it waits at either of an Append's.
func (s *Spread) Pause(t testing.TB, step Step) (resume func()) {
	if step == SuppressionCommits {
		return postgresEngine{s.Primary.Database}.Pause(t, step)
	}
	_, release := s.Proxy.Hold(map[Step]string{AppendWrites: "events", AppendCommits: "events", RollupWrites: "folded_rows"}[step])
	return release
}

// Stall implements Engine.
func (s *Spread) Stall(t testing.TB, waiter int, work func() error) (finish func()) {
	t.Helper()
	return s.Primary.StallAmong(t, waiter, s.Proxy.Held, work)
}

// ExpectNowhere implements Engine, for both stores.
func (s *Spread) ExpectNowhere(t testing.TB, texts ...string) {
	t.Helper()
	postgresEngine{s.Primary.Database}.ExpectNowhere(t, texts...)
	s.Database.ExpectNowhere(t, s.Key, texts...)
}

// ExpectNoRowsOf likewise.
func (s *Spread) ExpectNoRowsOf(t testing.TB, siteID int32) {
	t.Helper()
	postgresEngine{s.Primary.Database}.ExpectNoRowsOf(t, siteID)
	if tables := s.Database.TablesWhere(t, fmt.Sprint("site = ", siteID), &wire.Args{}); len(tables) > 0 {
		t.Errorf("the site still has rows in ClickHouse's %v", tables)
	}
}
