package report

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

// ArrivalQuery asks how sessions arrived.
type ArrivalQuery struct {
	Range calendar.Range
	// LandingPath narrows the report to the sessions that began on one page. "" is the whole site.
	LandingPath string
}

// Arrivals is the arrival mix.
type Arrivals struct {
	Sessions  int64
	Channels  []*ChannelRow
	Campaigns []CampaignRow
	Degraded  bool
}

// ChannelRow is one channel.
type ChannelRow struct {
	Channel  arrival.Channel
	Sessions int64
	Sources  []listing.LabelCount
}

// CampaignRow is one combination of campaign tags. Count is of sessions or of
// conversions, as its report says.
type CampaignRow struct {
	Source, Medium, Campaign *string
	Count                    int64
}

// Arrivals reports how sessions arrived.
func (r *Service) Arrivals(ctx context.Context, s *site.Site, q ArrivalQuery) (*Arrivals, error) {
	err := check("arrivalMix", s, q.Range)
	if err != nil {
		return nil, err
	}
	if q.LandingPath, err = normalisePath(s, q.LandingPath); err != nil {
		return nil, err
	}
	mix, degraded, err := ask(ctx, r, s, func(ctx context.Context, source Source) (*Arrivals, error) { return source.Arrivals(ctx, s, q) })
	if err != nil {
		return nil, err
	}
	mix.Degraded = degraded
	return mix, nil
}

// ArrivalSum makes the arrival mix from counts that come in order of channel and source.
// It keeps the leading MaxFirst sources of each channel, and as many campaigns.
type ArrivalSum struct {
	sessions  map[arrival.Channel]int64
	sources   map[arrival.Channel]*listing.Top[listing.LabelCount]
	campaigns *listing.Top[CampaignRow]
	// channel and source are those of the latest counts.
	channel arrival.Channel
	source  listing.LabelCount
}

// NewArrivalSum returns an empty sum.
func NewArrivalSum() *ArrivalSum {
	sum := &ArrivalSum{sessions: map[arrival.Channel]int64{}, sources: map[arrival.Channel]*listing.Top[listing.LabelCount]{}, campaigns: listing.Leaders[CampaignRow]()}
	for _, channel := range arrival.Channels {
		sum.sources[channel] = listing.Leaders[listing.LabelCount]()
	}
	return sum
}

// Add takes the sessions that arrived in one way. No way comes twice.
func (a *ArrivalSum) Add(way arrival.Arrival, sessions int64) {
	if way.Channel != a.channel || way.Source != a.source.Label {
		a.endSource()
		a.channel, a.source = way.Channel, listing.LabelCount{Label: way.Source}
	}
	a.sessions[way.Channel] += sessions
	a.source.Count += sessions
	if way.Channel == arrival.Campaign {
		// A tag holds no NUL, so this sorts by medium and then by campaign.
		place := listing.Cursor{Value: float64(sessions), Key: way.Source, Subkey: way.Medium + "\x00" + way.Campaign}
		a.campaigns.Offer(place, CampaignRow{optional(way.Source), optional(way.Medium), optional(way.Campaign), sessions})
	}
}

func (a *ArrivalSum) endSource() {
	if sources := a.sources[a.channel]; sources != nil && a.source.Label != "" {
		sources.Offer(listing.Cursor{Value: float64(a.source.Count), Key: a.source.Label}, a.source)
	}
}

// Finish lists every channel, in the order in which they are tried. It is called once.
func (a *ArrivalSum) Finish() *Arrivals {
	a.endSource()
	mix := &Arrivals{}
	mix.Campaigns, _ = a.campaigns.Page()
	for _, channel := range arrival.Channels {
		sources, _ := a.sources[channel].Page()
		mix.Channels, mix.Sessions = append(mix.Channels, &ChannelRow{channel, a.sessions[channel], sources}), mix.Sessions+a.sessions[channel]
	}
	return mix
}

// ArrivalsOf makes the arrival mix from the count of each way.
func ArrivalsOf(counts map[arrival.Arrival]int64) *Arrivals {
	sum := NewArrivalSum()
	bySource := func(a, b arrival.Arrival) int {
		return cmp.Or(cmp.Compare(a.Channel, b.Channel), cmp.Compare(a.Source, b.Source))
	}
	for _, way := range slices.SortedFunc(maps.Keys(counts), bySource) {
		sum.Add(way, counts[way])
	}
	return sum.Finish()
}
