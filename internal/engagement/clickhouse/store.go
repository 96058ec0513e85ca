// Package clickhouse owns the engagement data in ClickHouse: a site's raw events, the rows that they fold into, and the
// SQL that answers reports from those. Postgres keeps the rest, as it does for any site: the suppressions that a write
// obeys, the locks that order it, and the frozen days.
package clickhouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/postgres"
	"github.com/dogear/dogear/internal/secret"
)

// The oldest long-term release that ClickHouse supports. Nothing newer is used.
const oldestYear, oldestMonth = 26, 3

// connectTimeout bounds the first question to a server.
const connectTimeout = 15 * time.Second

// Server is a database on a ClickHouse server or cluster, whoever's it is.
type Server struct {
	client *wire.Client
	// cluster is "" for a single server.
	database, cluster string
}

var plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// Connect takes a URL such as http://user:password@host:8123/database?cluster=name, and checks the server's version.
func Connect(ctx context.Context, address string) (*Server, error) {
	u, err := url.Parse(address)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" {
		return nil, errors.New("must be ClickHouse's HTTP interface, like http://dogear:password@localhost:8123/dogear")
	}
	options := u.Query()
	s := &Server{database: strings.Trim(u.Path, "/"), cluster: options.Get("cluster")}
	switch options.Del("cluster"); {
	case !plainName.MatchString(s.database):
		return nil, errors.New("must end in the name of a database, of letters, digits and _, like http://localhost:8123/dogear")
	case len(options) > 0 || (s.cluster != "" && !plainName.MatchString(s.cluster)):
		return nil, errors.New("its only option is ?cluster=, with a name of letters, digits and _")
	}
	s.client = wire.NewClient(u, s.settings())
	return s, s.checkVersion(ctx)
}

func (s *Server) settings() url.Values {
	settings := url.Values{
		// An insert has to be seen running, and to be over when it is answered.
		"async_insert": {"0"},
		// One insert may reach every retained day.
		"max_partitions_per_insert_block": {"0"},
		// No key is in two partitions.
		"do_not_merge_across_partitions_select_final": {"1"},
		// The log of queries would outlive an erasure.
		"log_queries": {"0"},
		"alter_sync":  {"2"}, "max_partition_size_to_drop": {"0"}, "max_table_size_to_drop": {"0"},
		// For what a report leaves out of a left join.
		"join_use_nulls": {"0"},
	}
	if s.cluster != "" {
		for name, value := range map[string]string{
			"distributed_foreground_insert": "1", "insert_quorum": "auto",
			// Another replica may not yet list a mutation that has been answered.
			"mutations_sync": "2",
			// Reads go where writes went, unless that replica is down or behind.
			"load_balancing": "in_order", "prefer_localhost_replica": "0",
			"max_replica_delay_for_distributed_queries": strconv.Itoa(staleSeconds), "fallback_to_stale_replicas_for_distributed_queries": "0",
			// A shard gets a query with its parameters written out.
			"max_query_size": strconv.Itoa(256 << 20),
		} {
			settings.Set(name, value)
		}
	}
	return settings
}

func (s *Server) checkVersion(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	var version string
	err := s.query().whole(ctx, `SELECT version()`, func(r *wire.Reader) { version = r.Text() })
	if err != nil && !wire.Is(err, "UNKNOWN_SETTING") {
		return err
	}
	var year, month int
	if _, _ = fmt.Sscanf(version, "%d.%d", &year, &month); year < oldestYear || (year == oldestYear && month < oldestMonth) {
		return fmt.Errorf("this is ClickHouse %.20s, and Dogear needs %d.%d or later", cmp.Or(version, "of an early version"), oldestYear, oldestMonth)
	}
	return nil
}

// Close ends the idle connections.
func (s *Server) Close() { s.client.Close() }

// Store is one installation's database there. It is safe for concurrent use, by any number of nodes.
type Store struct {
	*Server
	pool    *pgxpool.Pool
	history *postgres.Store
	key     secret.SuppressionKey
	now     func() time.Time
}

// Open makes the database ready for the installation whose Postgres is pool. now decides where the horizon lies.
func (s *Server) Open(ctx context.Context, pool *pgxpool.Pool, key secret.SuppressionKey, now func() time.Time) (*Store, error) {
	store := &Store{Server: s, pool: pool, history: postgres.New(pool, key, now), key: key, now: now}
	if err := store.ensureSchema(ctx); err != nil {
		return nil, fmt.Errorf("set up the database %s: %w", s.database, err)
	}
	if err := store.claim(ctx); err != nil {
		return nil, err
	}
	return store, store.followEpoch(ctx)
}
