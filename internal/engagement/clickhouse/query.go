package clickhouse

import (
	"context"
	"encoding/binary"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/secret"
)

// query builds and runs statements. Their values go through its Args, and they name a table as $name. It is for one goroutine while it builds.
type query struct {
	*Server
	wire.Args
}

func (s *Server) query() *query { return &query{Server: s} }

// local returns the name of a table on each shard, and spread that of the one over all of them.
func (s *Server) local(table string) string { return s.database + "." + table }

func (s *Server) spread(table string) string {
	if s.cluster == "" {
		return s.local(table)
	}
	return s.local(table) + "_all"
}

func (s *Server) onCluster() string {
	if s.cluster == "" {
		return ""
	}
	return " ON CLUSTER " + s.cluster
}

var tableName = regexp.MustCompile(`\$[a-z_]+`)

func withTables(sql string, name func(table string) string) string {
	return tableName.ReplaceAllStringFunc(sql, func(token string) string { return name(token[1:]) })
}

// whole runs a query over all shards. It may read only one table, once.
func (q *query) whole(ctx context.Context, sql string, row func(*wire.Reader)) error {
	return q.wholeUntil(ctx, sql, unfailing(row))
}

// wholeUntil is whole, and stops at row's first error.
func (q *query) wholeUntil(ctx context.Context, sql string, row func(*wire.Reader) error) error {
	return q.client.Each(ctx, withTables(sql, q.spread), &q.Args, row)
}

// sharded runs a query to its end on each shard, and gives the rows of all. No visitor is on two.
func (q *query) sharded(ctx context.Context, sql string, row func(*wire.Reader)) error {
	return q.shardedUntil(ctx, sql, unfailing(row))
}

// shardedUntil is sharded, and stops at row's first error.
func (q *query) shardedUntil(ctx context.Context, sql string, row func(*wire.Reader) error) error {
	if sql = withTables(sql, q.local); q.cluster != "" {
		// cluster() takes the first replica that answers, however far behind it is.
		behind := "(SELECT max(absolute_delay) FROM system.replicas WHERE database = " + q.String(q.database) + ") >= " + strconv.Itoa(staleSeconds)
		sql = "SELECT * FROM cluster('" + q.cluster + "', view(SELECT * FROM (" + sql + ") WHERE NOT throwIf(" + behind + ", 'this replica is behind')))"
	}
	return q.client.Each(ctx, sql, &q.Args, row)
}

// everywhere runs a query of system tables on each server, and gives the rows of all.
func (q *query) everywhere(ctx context.Context, sql string, row func(*wire.Reader)) error {
	return q.client.Each(ctx, q.onEachServer(sql), &q.Args, unfailing(row))
}

// onThoseUp is everywhere, without the servers that are down.
func (q *query) onThoseUp(ctx context.Context, sql string, row func(*wire.Reader)) error {
	return q.client.Each(ctx, q.onEachServer(sql)+" SETTINGS skip_unavailable_shards = 1", &q.Args, unfailing(row))
}

func (s *Server) onEachServer(sql string) string {
	if s.cluster == "" {
		return sql
	}
	return "SELECT * FROM clusterAllReplicas('" + s.cluster + "', view(" + sql + "))"
}

func unfailing(row func(*wire.Reader)) func(*wire.Reader) error {
	return func(r *wire.Reader) error {
		row(r)
		return nil
	}
}

// exists reports whether any row of a table meets a condition.
func (q *query) exists(ctx context.Context, table, where string) (found bool, err error) {
	err = q.whole(ctx, "SELECT true FROM $"+table+" WHERE "+where+" LIMIT 1", func(r *wire.Reader) { found = r.Bool() })
	return found, err
}

// alter changes a table on every shard.
func (q *query) alter(ctx context.Context, table, change string) error {
	return q.client.Exec(ctx, "ALTER TABLE "+q.local(table)+q.onCluster()+" "+change, &q.Args)
}

func (q *query) ofSite(siteID int32) string { return "site = " + q.Int(int64(siteID)) }

// onDays is a condition on rows.
func (q *query) onDays(days calendar.Range) string {
	if days.To < max(days.From, 0) {
		return "false"
	}
	return "date BETWEEN " + q.Day(days.From) + " AND " + q.Day(days.To)
}

// between is a condition on events: from start on, and before end.
func (q *query) between(start, end time.Time) string {
	return "hour BETWEEN " + q.Int(hourOf(start)) + " AND " + q.Int(hourOf(end)) + " AND ts >= " + q.Time(start) + " AND ts < " + q.Time(end)
}

func hourOf(at time.Time) int64 { return max(at.Unix(), 0) / (60 * 60) }

// The end of every range that has none.
const lastDay calendar.Day = 1<<16 - 2

var lastTime = lastDay.Start(time.UTC)

// A visitor is known in every table by 64 bits of the hash that a suppression record has. So no id stands in a
// statement, and none in the record that ClickHouse keeps of an erasure.
func visitorKey(hasher secret.Hasher, visitorID string) uint64 {
	return keyOfHash(hasher.Visitor(visitorID))
}

func keyOfHash(hash []byte) uint64 { return binary.BigEndian.Uint64(hash) }

func (q *query) visitors(keys []uint64) string { return wire.Numbers(&q.Args, "UInt64", keys) }

// visitorHour is the part of the events' key after the site.
type visitorHour struct {
	hour    int64
	visitor uint64
}

func (q *query) inHours(hours []visitorHour) string {
	return "(hour, visitor) IN " + wire.Array(&q.Args, "Tuple(UInt32, UInt64)", hours, func(h visitorHour) string {
		return "(" + strconv.FormatInt(h.hour, 10) + "," + strconv.FormatUint(h.visitor, 10) + ")"
	})
}

func and(conditions ...string) string { return joined(conditions, " AND ", "true") }

func or(conditions ...string) string { return joined(conditions, " OR ", "false") }

func joined(conditions []string, operator, neutral string) string {
	conditions = slices.DeleteFunc(slices.Clone(conditions), func(c string) bool { return c == neutral })
	if len(conditions) == 0 {
		return neutral
	}
	return "(" + strings.Join(conditions, operator) + ")"
}
