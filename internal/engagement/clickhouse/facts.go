package clickhouse

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/tally"
	"github.com/dogear/dogear/internal/workspace/site"
)

// page_facts has the latest title and facts that a retained pageview gave each page. Older ones are history, and in Postgres.
var factColumns = []column{
	{"version", "UInt64"}, {"site", "Int32"}, {"visitor", "UInt64"}, {"kind", labelType}, {"path", "String"}, {"host", labelType},
	{"value", "String"}, {"ms", "Int64"}, {"id", "FixedString(16)"},
}

// factVersion orders facts as their events are, but for two in four million of those in one millisecond.
func factVersion(fact tally.Fact) uint64 {
	return uint64(fact.Ms)<<22 | binary.BigEndian.Uint64(fact.ID[:])>>42
}

func (s *Store) insertFacts(ctx context.Context, epoch int64, siteID int32, facts tally.Facts) error {
	var rows wire.Rows
	hasher := s.key.Hasher()
	for key, fact := range facts {
		rows.Uint(4, uint64(epoch))
		rows.Uint(8, factVersion(fact))
		rows.Uint(4, uint64(siteID))
		rows.Uint(8, visitorKey(hasher, fact.VisitorID))
		for _, text := range [...]string{key.Kind, key.Path, key.Host, fact.Text} {
			rows.String(text)
		}
		rows.Uint(8, uint64(fact.Ms))
		rows = append(rows, fact.ID[:]...)
	}
	return s.insert(ctx, &factsTable, rows)
}

// eachFact gives fn the latest of each of those that meet a condition, the earliest first. They name no visitor.
func (q *query) eachFact(ctx context.Context, where string, fn func(tally.FactKey, tally.Fact) error) error {
	sql := "SELECT kind, path, host, argMax((value, ms, id), version) FROM $page_facts WHERE " + where + " GROUP BY kind, path, host ORDER BY max(version)"
	return q.wholeUntil(ctx, sql, func(r *wire.Reader) error { return fn(readFact(r)) })
}

func readFact(r *wire.Reader) (tally.FactKey, tally.Fact) {
	return tally.FactKey{Kind: r.Text(), Path: r.Text(), Host: r.Text()}, tally.Fact{Text: r.Text(), Moment: tally.Moment{Ms: r.Int(), ID: readID(r)}}
}

// hostTitle is a path's title on one host.
type hostTitle struct{ host, title string }

// retainedTitles returns those of some paths, the latest last.
func (s *Store) retainedTitles(ctx context.Context, siteID int32, paths []string) (map[string][]hostTitle, error) {
	q, titles := s.query(), map[string][]hostTitle{}
	return titles, q.eachFact(ctx, and(q.ofSite(siteID), "kind = 'title'", "path IN "+q.Strings(paths)), func(key tally.FactKey, fact tally.Fact) error {
		titles[key.Path] = append(titles[key.Path], hostTitle{key.Host, fact.Text})
		return nil
	})
}

// Titles implements report.Source. With a host, a page has that host's own title while one is retained, and never another host's.
func (s *Store) Titles(ctx context.Context, of *site.Site, pages []string) (map[string]string, error) {
	titles, err := s.history.Titles(ctx, of, pages)
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(pages))
	for i, page := range pages {
		_, paths[i] = explore.SplitAddress(page)
	}
	retained, err := s.retainedTitles(ctx, of.ID, paths)
	if err != nil {
		return nil, fmt.Errorf("read titles: %w", err)
	}
	for _, page := range pages {
		host, path := explore.SplitAddress(page)
		known := retained[path]
		if len(known) == 0 {
			continue
		}
		if titles[page] = known[len(known)-1].title; host != "" && slices.ContainsFunc(known, func(t hostTitle) bool { return t.host != "" }) {
			titles[page] = titleOn(host, known)
		}
	}
	return titles, nil
}

func titleOn(host string, titles []hostTitle) string {
	if at := slices.IndexFunc(titles, func(t hostTitle) bool { return t.host == host }); at >= 0 {
		return titles[at].title
	}
	return ""
}

// Hosts implements report.Source.
func (s *Store) Hosts(ctx context.Context, of *site.Site) ([]string, error) {
	hosts, err := s.history.Hosts(ctx, of)
	if err != nil {
		return nil, err
	}
	q := s.query()
	err = q.whole(ctx, "SELECT DISTINCT host FROM $page_facts WHERE "+q.ofSite(of.ID)+" AND host != '' ORDER BY host LIMIT "+q.Uint(report.MaxHosts),
		func(r *wire.Reader) { hosts = append(hosts, r.Text()) })
	slices.Sort(hosts)
	hosts = slices.Compact(hosts)
	return hosts[:min(len(hosts), report.MaxHosts)], err
}
