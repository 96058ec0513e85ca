package clickhouse

import (
	"context"

	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

// labelsOf returns an array of what a session page adds to a breakdown: tuples of the dimension, a label and a count.
func labelsOf(q *query, by content.Dimension) string {
	name := q.String(string(by))
	if !by.CountsViews() {
		return "arrayFilter(target -> target.1 = " + name + ", targets)"
	}
	column := map[content.Dimension]string{content.Country: "page_country", content.Device: "page_device"}[by]
	return "if(views > 0, [(" + name + ", toString(" + column + "), views)], [])"
}

// Breakdown implements report.Source.
func (s *Store) Breakdown(ctx context.Context, of *site.Site, asked report.Selection, by content.Dimension, paging listing.Paging) (*report.Breakdown, error) {
	return read(ctx, s, of, "a breakdown", func(d siteDays) (*report.Breakdown, error) {
		q, counts, sum := s.query(), report.NewCounts[string](ctx), report.NewBreakdownSum(by, paging)
		add := func(label string, count int64) { counts.Add(label, len(label), count) }
		if err := d.Labels(ctx, asked, by, add); err != nil {
			return nil, err
		}
		err := q.sharded(ctx, "SELECT label.2 AS text, sum(label.3) FROM $folded_rows FINAL ARRAY JOIN "+labelsOf(q, by)+" AS label WHERE "+
			d.summariesOf(q, asked)+" GROUP BY text", func(r *wire.Reader) { add(r.Text(), r.Int()) })
		for label, count := range counts.ByLabel {
			sum.Add(label, count)
		}
		return sum.Finish(), err
	})
}

// wayOfArrival selects what readWay reads.
const wayOfArrival = "arrival_channel, arrival_source, arrival_medium, arrival_campaign"

func readWay(r *wire.Reader) arrival.Arrival {
	return arrival.Arrival{Channel: arrival.Channel(r.Text()), Source: r.Text(), Medium: r.Text(), Campaign: r.Text()}
}

// Arrivals implements report.Source.
func (s *Store) Arrivals(ctx context.Context, of *site.Site, asked report.ArrivalQuery) (*report.Arrivals, error) {
	return read(ctx, s, of, "arrivals", func(d siteDays) (*report.Arrivals, error) {
		q, counts := s.query(), report.NewCounts[arrival.Arrival](ctx)
		add := func(way arrival.Arrival, sessions int64) {
			counts.Add(way, len(way.Source)+len(way.Medium)+len(way.Campaign), sessions)
		}
		if err := d.Arrivals(ctx, asked, add); err != nil {
			return nil, err
		}
		err := q.sharded(ctx, "SELECT "+wayOfArrival+", count() FROM $folded_rows FINAL WHERE arrival_channel != '' AND "+
			d.summariesOf(q, report.Selection{Range: asked.Range, Path: asked.LandingPath})+" GROUP BY "+wayOfArrival,
			func(r *wire.Reader) { add(readWay(r), r.Int()) })
		return report.ArrivalsOf(counts.ByLabel), err
	})
}
