package brief

import (
	"context"
	"slices"

	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/team/message"
)

// listed is the most rows that a section has.
const listed = 5

// figures are metrics by name. One that is undefined is left out, and before is empty with no comparison.
type figures struct{ now, before map[string]float64 }

func figuresOf(now, before report.Figures) figures { return figures{numbers(now), numbers(before)} }

func numbers(of report.Figures) map[string]float64 {
	values := make(map[string]float64, len(of))
	for name, value := range of {
		switch value := value.(type) {
		case int64:
			values[name] = float64(value)
		case float64:
			values[name] = value
		}
	}
	return values
}

// values lists those of some metrics that are defined.
func (f figures) values(names ...string) (values []*message.Value) {
	for _, name := range names {
		if value, defined := f.now[name]; defined {
			values = append(values, &message.Value{Name: name, Value: value})
		}
	}
	return values
}

// changeOf must be asked only where there is a period before.
func (d *draft) changeOf(f figures, name string) change {
	return change{f.now[name], f.before[name], d.selection.Range.Days(), d.before.Days()}
}

func metrics(names ...string) []*explore.Metric {
	return slices.DeleteFunc(slices.Clone(explore.Metrics), func(m *explore.Metric) bool { return !slices.Contains(names, m.Name) })
}

// ranked returns the question for the first rows by one metric.
func ranked(by []explore.Name, order explore.Order, first int, names ...string) *report.Question {
	return &report.Question{By: by, Order: order, Paging: listing.Paging{First: first}, RowMetrics: metrics(names...)}
}

// ask puts a question to the brief's days and segment, under any further conditions.
func (d *draft) ask(ctx context.Context, q *report.Question, more ...explore.Condition) (*report.Exploration, error) {
	selection := d.selection
	selection.Where = slices.Concat(selection.Where, more)
	answers, err := d.Explore(ctx, d.Site, selection, q)
	if err != nil {
		return nil, err
	}
	return answers[0], nil
}

func condition(dimension explore.Name, op explore.Operator, value string) explore.Condition {
	return explore.Condition{Dimension: dimension, Op: op, Values: []string{value}, Scope: explore.EventScope}
}

// pageRow returns the row of a page, under its title. host is "" for the path on any.
func (d *draft) pageRow(ctx context.Context, host, path string) (*message.Row, error) {
	titles, err := d.Titles(ctx, d.Site, []string{host + path})
	row := message.PageRow(d.Site, host, path, titles[host+path])
	// Chains and credit know only the path, which on a site with several hosts could be a page of any.
	if host == "" && d.hasHosts {
		row.URL = ""
	}
	return row, err
}

// pageOf is pageRow for a row whose keys start with pageKeys.
func (d *draft) pageOf(ctx context.Context, row *report.ExploreRow) (*message.Row, error) {
	if len(d.pageKeys) > 1 {
		return d.pageRow(ctx, row.Keys[1], row.Keys[0])
	}
	return d.pageRow(ctx, "", row.Keys[0])
}

// postRow is pageRow for a post.
func (d *draft) postRow(ctx context.Context, post *explore.Post) (*message.Row, error) {
	if len(d.pageKeys) > 1 {
		return d.pageRow(ctx, post.Host, post.Path)
	}
	return d.pageRow(ctx, "", post.Path)
}
