package report

import (
	"context"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

// ListName names q's rows and their order, so that their cursors fit no others.
func (q *Question) ListName() string { return fmt.Sprint(q.By, q.Order, q.Ascending) }

// rank gives an answer its page of a table's rows.
func (r *Service) rank(ctx context.Context, s *site.Site, q *Question, t *explore.Table, answer *Exploration) error {
	pageOf := q.pageFinder()
	groups, err := r.search(ctx, s, q, t, pageOf)
	if err != nil {
		return err
	}
	top, name, order, views := listing.NewTop[int](q.Paging), q.ListName(), explore.MetricOf(q.Order), explore.MetricOf("VIEWS")
	for _, group := range groups {
		if q.MinViews > 0 {
			if count, _ := views.Value(t, group); count < float64(q.MinViews) {
				answer.SetAside++
				continue
			}
		}
		top.Offer(listing.Cursor{
			Order: name, Value: q.rankOf(order, t, group), Key: sortKey(t.Keys(group), order == nil && !q.Ascending),
		}, group)
	}
	groups, answer.PageInfo = top.Page()
	for _, group := range groups {
		keys := t.Keys(group)
		answer.Rows = append(answer.Rows, &ExploreRow{
			Keys: keys, Page: pageOf(keys), Metrics: figuresOf(t, group, q.RowMetrics), Imported: t.IsImported(group),
		})
	}
	return nil
}

// pageFinder returns what gives the Page of a row's keys.
func (q *Question) pageFinder() func(keys []string) string {
	pathAt, hostAt := slices.IndexFunc(q.By, func(name explore.Name) bool { return explore.Find(name).IsPath }), slices.Index(q.By, explore.Host)
	return func(keys []string) string {
		switch {
		case pathAt < 0 || !strings.HasPrefix(keys[pathAt], "/"):
			return ""
		case hostAt >= 0 && q.By[pathAt] == explore.Page && (keys[hostAt] != "" || !q.TitlesNeedHost):
			return keys[hostAt] + keys[pathAt]
		case q.TitlesNeedHost:
			return ""
		}
		return keys[pathAt]
	}
}

// rankOf is higher for a row that comes earlier. One with no figure comes last in either direction.
func (q *Question) rankOf(order *explore.Metric, t *explore.Table, group int) float64 {
	if order == nil {
		return 0
	}
	value, defined := order.Value(t, group)
	switch {
	case !defined:
		return -math.MaxFloat64
	case q.Ascending:
		return -value
	}
	return value
}

// sortKey returns text that a cursor can hold, and that sorts as keys do bytewise, or the other way round.
func sortKey(keys []string, reversed bool) string {
	// No key holds a NUL, so ending each with one puts it before those that it starts.
	joined := []byte(strings.Join(keys, "\x00") + "\x00")
	for i := 0; reversed && i < len(joined); i++ {
		joined[i] = ^joined[i]
	}
	return hex.EncodeToString(joined)
}

// search returns the groups that pass q's search.
func (r *Service) search(ctx context.Context, s *site.Site, q *Question, t *explore.Table, pageOf func([]string) string) (found []int, err error) {
	wanted := strings.ToLower(q.Search)
	holds := func(text string) bool { return strings.Contains(strings.ToLower(text), wanted) }
	var others []int
	for group := range t.Len() {
		if wanted == "" || slices.ContainsFunc(t.Keys(group), holds) {
			found = append(found, group)
		} else if pageOf(t.Keys(group)) != "" {
			others = append(others, group)
		}
	}
	for groups := range slices.Chunk(others, MaxTitles) {
		paths := make([]string, len(groups))
		for i, group := range groups {
			paths[i] = pageOf(t.Keys(group))
		}
		titles, err := r.Titles(ctx, s, paths)
		if err != nil {
			return nil, err
		}
		for i, group := range groups {
			if holds(titles[paths[i]]) {
				found = append(found, group)
			}
		}
	}
	return found, nil
}
