package report

import (
	"context"

	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

// ConversionSum makes the conversions report from conversions in any order. Of those it keeps only a page.
type ConversionSum struct {
	site                  *site.Site
	total                 int64
	goals, pages, intents Counts[string]
	arrivals              Counts[arrival.Arrival]
	rows                  *listing.Top[*Conversion]
}

// NewConversionSum returns an empty sum for a read of a store.
func NewConversionSum(ctx context.Context, s *site.Site, paging listing.Paging) *ConversionSum {
	return &ConversionSum{
		site: s, goals: NewCounts[string](ctx), pages: NewCounts[string](ctx), intents: NewCounts[string](ctx),
		arrivals: NewCounts[arrival.Arrival](ctx), rows: listing.NewTop[*Conversion](paging),
	}
}

// Add counts c.
func (s *ConversionSum) Add(c *Conversion) {
	s.total++
	s.rows.Offer(c.cursor(), c)
	s.goals.Add(c.Goal, len(c.Goal), 1)
	if len(c.HighIntent) > 0 {
		s.intents.Add(c.HighIntent[0], len(c.HighIntent[0]), 1)
	}
	if c.LandingPath != nil {
		s.pages.Add(*c.LandingPath, len(*c.LandingPath), 1)
		s.arrivals.Add(c.Arrival, len(c.Arrival.Source)+len(c.Arrival.Medium)+len(c.Arrival.Campaign), 1)
	}
}

// Finish returns the report, without chains.
func (s *ConversionSum) Finish() *Conversions {
	types := map[string]int64{}
	for path, count := range s.pages.ByLabel {
		contentType, _ := s.site.ContentRules.Classify(path)
		types[contentType] += count
	}
	mix := ArrivalsOf(s.arrivals.ByLabel)
	result := &Conversions{
		Total: s.total, ByGoal: listing.Ranked(s.goals.ByLabel), ByLandingPage: listing.Ranked(s.pages.ByLabel), ByContentType: listing.Ranked(types),
		ByHighIntent: listing.Ranked(s.intents.ByLabel), ByCampaign: mix.Campaigns,
	}
	for _, row := range mix.Channels {
		result.ByChannel = append(result.ByChannel, ChannelCount{row.Channel, row.Sessions})
	}
	result.Rows, result.PageInfo = s.rows.Page()
	return result
}
