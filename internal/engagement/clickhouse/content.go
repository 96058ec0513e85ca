package clickhouse

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

// pageBytes is about what a page's metrics take, besides its path and readings.
const pageBytes = 400

// scopeValue returns a row's page or content type or, for no dimension, the site's "".
func scopeValue(of explore.Name) string { return string(cmp.Or(of, "''")) }

// summariesOf is the condition on rows that leaves the session pages of a selection.
func (d siteDays) summariesOf(q *query, of report.Selection) string {
	where := []string{d.rowsOn(q, of.Range), "sums_up"}
	for column, value := range map[string]*string{
		"PAGE": optional(of.Path), "CONTENT_TYPE": optional(of.ContentType),
		"page_channel": (*string)(of.Filter.Channel), "page_country": of.Filter.Country, "page_device": of.Filter.Device,
	} {
		if value != nil {
			where = append(where, column+" = "+q.String(*value))
		}
	}
	return and(where...)
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// allMetrics selects what readMetrics reads.
var allMetrics = func() string {
	sums := []string{"sum(views), sum(shares), sum(downloads), sum(cta_clicks), sum(outbound_clicks), sum(conversions)"}
	for _, depth := range content.Depths {
		sums = append(sums, fmt.Sprintf("uniqExactIf(visitor, depth >= %d)", depth))
	}
	return strings.Join(append(sums, histogram("engaged", "engaged >= 0")), ", ")
}()

func readMetrics(r *wire.Reader) (m content.Metrics) {
	m.Actions = content.Actions{Views: r.Int(), Shares: r.Int(), Downloads: r.Int(), CTAClicks: r.Int(), OutboundClicks: r.Int(), Conversions: r.Int()}
	for level := range m.Reach {
		m.Reach[level] = r.Int()
	}
	m.Engaged = readHistogram(r)
	return m
}

// plus returns the metrics of two parts of an audience, or of a range's frozen days and its later ones.
func plus(m, other content.Metrics) content.Metrics {
	m.Add(other.Actions, 1)
	m.Reach.Add(other.Reach, 1)
	m.Engaged = append(m.Engaged, other.Engaged...)
	return m
}

// metricsBy returns those of each page or content type of a selection, or of the site as "".
func (d siteDays) metricsBy(ctx context.Context, by explore.Name, of report.Selection) (map[string]content.Metrics, error) {
	metrics, hold := map[string]content.Metrics{}, report.Holder(ctx)
	add := func(value string, m content.Metrics) {
		hold(pageBytes + len(value) + len(m.Engaged))
		metrics[value] = plus(metrics[value], m)
	}
	var values []string
	if only := cmp.Or(of.Path, of.ContentType); only != "" && (by == explore.Page) == (of.Path != "") {
		values = []string{only}
	}
	ofType := ""
	if by == explore.Page {
		ofType = of.ContentType
	}
	if err := d.Metrics(ctx, by, values, ofType, of.Range, add); err != nil {
		return nil, err
	}
	q := d.store.query()
	return metrics, q.sharded(ctx, "SELECT "+scopeValue(by)+" AS value, "+allMetrics+" FROM $folded_rows FINAL WHERE "+d.summariesOf(q, of)+" GROUP BY value",
		func(r *wire.Reader) { add(r.Text(), readMetrics(r)) })
}

// Content implements report.Source.
func (s *Store) Content(ctx context.Context, of *site.Site, asked report.ContentQuery) (*report.Content, error) {
	var pages map[string]content.Metrics
	result, err := read(ctx, s, of, "the content report", func(d siteDays) (result *report.Content, err error) {
		if result, err = d.totals(ctx, asked.Selection()); err == nil && asked.WithContentTypes {
			result.ContentTypes, err = d.contentTypes(ctx, asked.Range)
		}
		if err == nil && !asked.SkipRows {
			pages, err = d.metricsBy(ctx, explore.Page, asked.Selection())
		}
		return result, err
	})
	if err != nil || asked.SkipRows {
		return result, err
	}
	return result, s.rank(ctx, of, asked, pages, result)
}

// totals returns the report without its rows.
func (d siteDays) totals(ctx context.Context, of report.Selection) (*report.Content, error) {
	var by explore.Name
	if of.Path != "" {
		by = explore.Page
	} else if of.ContentType != "" {
		by = explore.ContentType
	}
	whole, err := d.metricsBy(ctx, by, of)
	if err != nil {
		return nil, err
	}
	result := &report.Content{Totals: whole[cmp.Or(of.Path, of.ContentType)], Daily: report.QuietDays(of.Range), Exact: d.folded}
	frozen, err := d.Daily(ctx, of)
	if err != nil {
		return nil, err
	}
	copy(result.Daily, frozen)
	q := d.store.query()
	return result, q.sharded(ctx, "SELECT date, "+allMetrics+" FROM $folded_rows FINAL WHERE "+d.summariesOf(q, of)+" GROUP BY date", func(r *wire.Reader) {
		if day, m := r.Day(), readMetrics(r); r.Err() == nil {
			result.Daily[day-of.Range.From].Metrics = plus(result.Daily[day-of.Range.From].Metrics, m)
		}
	})
}

func (d siteDays) contentTypes(ctx context.Context, days calendar.Range) ([]listing.LabelCount, error) {
	q, views := d.store.query(), map[string]int64{}
	if err := d.Metrics(ctx, explore.ContentType, nil, "", days, func(name string, m content.Metrics) { views[name] = m.Views }); err != nil {
		return nil, err
	}
	err := q.sharded(ctx, "SELECT CONTENT_TYPE, sum(views) FROM $folded_rows FINAL WHERE "+d.summariesOf(q, report.Selection{Range: days})+
		" GROUP BY CONTENT_TYPE", func(r *wire.Reader) {
		name := r.Text()
		views[name] += r.Int()
	})
	return listing.Ranked(views), err
}

// rank gives a report its page of rows. Only a search needs the titles of the other pages.
func (s *Store) rank(ctx context.Context, of *site.Site, asked report.ContentQuery, pages map[string]content.Metrics, result *report.Content) error {
	top, matches := listing.NewTop[string](asked.Paging), asked.Matcher()
	for paths := range slices.Chunk(slices.Collect(maps.Keys(pages)), report.MaxTitles) {
		var titles map[string]string
		if asked.Search != "" {
			var err error
			if titles, err = s.Titles(ctx, of, paths); err != nil {
				return err
			}
		}
		for _, path := range paths {
			if matches(path, titles[path]) {
				top.Offer(listing.Cursor{Order: string(asked.Order), Value: asked.Order.Value(pages[path]), Key: path}, path)
			}
		}
	}
	paths, info := top.Page()
	titles, err := s.Titles(ctx, of, paths)
	for _, path := range paths {
		result.Rows = append(result.Rows, report.NewContentRow(of, path, titles[path], pages[path]))
	}
	result.PageInfo = info
	return err
}

// DailyViews implements report.Source.
func (s *Store) DailyViews(ctx context.Context, of *site.Site, days calendar.Range) ([]int64, error) {
	return read(ctx, s, of, "daily views", func(d siteDays) ([]int64, error) {
		q, views := s.query(), make([]int64, days.Days())
		frozen, err := d.Daily(ctx, report.Selection{Range: days})
		if err != nil {
			return nil, err
		}
		for i, day := range frozen {
			views[i] = day.Metrics.Views
		}
		return views, q.sharded(ctx, "SELECT date, sum(views) FROM $folded_rows FINAL WHERE "+d.rowsOn(q, days)+" GROUP BY date", func(r *wire.Reader) {
			if day, count := r.Day(), r.Int(); r.Err() == nil {
				views[day-days.From] += count
			}
		})
	})
}
