// Package report owns what the engagement reports ask and answer: their queries
// and results, ordering and paging, and which store answers.
package report

import (
	"context"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/classify/scrub"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/sharegraph"
	"github.com/dogear/dogear/internal/fair"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Source is a store that reports can be read from. Queries reach it validated.
type Source interface {
	Explore(ctx context.Context, s *site.Site, pass explore.Pass) (*explore.Result, error)
	Funnel(ctx context.Context, s *site.Site, pass explore.FunnelPass) (*explore.Funnel, error)
	Influence(ctx context.Context, s *site.Site, pass explore.InfluencePass) (*explore.Influence, error)
	Views(ctx context.Context, s *site.Site, pass explore.ViewsPass) (exact bool, err error)
	FirstDay(ctx context.Context, s *site.Site) (*calendar.Day, error)
	Content(ctx context.Context, s *site.Site, q ContentQuery) (*Content, error)
	Arrivals(ctx context.Context, s *site.Site, q ArrivalQuery) (*Arrivals, error)
	Crawlers(ctx context.Context, s *site.Site, q CrawlerQuery) (*Crawlers, error)
	Forest(ctx context.Context, s *site.Site, since time.Time, counted sharegraph.Range) (*sharegraph.Forest, error)
	ForestBehind(ctx context.Context, s *site.Site, since time.Time, conversions []*Conversion) (*sharegraph.Forest, error)
	Goals(ctx context.Context, s *site.Site, days calendar.Range) (map[string]int64, error)
	Conversions(ctx context.Context, s *site.Site, q ConversionQuery) (*Conversions, error)
	Breakdown(ctx context.Context, s *site.Site, q Selection, by content.Dimension, paging listing.Paging) (*Breakdown, error)
	Live(ctx context.Context, s *site.Site, since time.Time) (*Live, error)
	LiveByHost(ctx context.Context, s *site.Site, since time.Time) (*Live, error)
	Hosts(ctx context.Context, s *site.Site) ([]string, error)
	Titles(ctx context.Context, s *site.Site, paths []string) (map[string]string, error)
	DailyViews(ctx context.Context, s *site.Site, days calendar.Range) ([]int64, error)
}

// Reader runs read on the store that should answer, and again on another if that
// one fails. degraded reports that the answer did not come from the preferred store.
type Reader func(ctx context.Context, s *site.Site, read func(context.Context, Source) error) (degraded bool, err error)

// From returns the Reader of an installation that has one store.
func From(source Source) Reader {
	return func(ctx context.Context, _ *site.Site, read func(context.Context, Source) error) (bool, error) {
		return false, read(ctx, source)
	}
}

// Service answers reports.
type Service struct {
	// MaxBytes is about the most memory that one report may hold. 0 is no limit. It is set before any report.
	MaxBytes int64

	read        Reader
	now         func() time.Time
	largePasses *fair.Turns[int32]
}

// NewService returns a service that reads through read. now decides where the horizon lies.
func NewService(read Reader, now func() time.Time) *Service {
	return &Service{read: read, now: now, largePasses: &fair.Turns[int32]{Total: 1, PerKey: 1}}
}

// ask returns the answer of whichever store gave one.
func ask[Answer any](
	ctx context.Context, r *Service, s *site.Site, read func(context.Context, Source) (Answer, error),
) (answer Answer, degraded bool, err error) {
	degraded, err = r.read(ctx, s, func(ctx context.Context, source Source) error {
		return withinMemory(ctx, r.MaxBytes, func(ctx context.Context) (err error) {
			answer, err = read(ctx, source)
			return err
		})
	})
	return answer, degraded, err
}

// Horizon returns the first day for which a site still has all its raw events.
func (r *Service) Horizon(s *site.Site) calendar.Day { return s.Horizon(r.now()) }

// check makes the checks that every report shares. name is the report's, in the API.
func check(name string, s *site.Site, days calendar.Range) error {
	if err := s.Require(site.Engagement, name); err != nil {
		return err
	}
	return days.Validate()
}

// checkRaw is check for a report that needs raw events, and so cannot reach past the horizon.
func (r *Service) checkRaw(name string, s *site.Site, days calendar.Range) error {
	if err := check(name, s, days); err != nil {
		return err
	}
	if horizon := r.Horizon(s); days.From < horizon {
		return fault.Invalid("range: %s needs raw events, which are kept for %d days, so it can start no earlier than %s",
			name, s.Retention.Days(), horizon)
	}
	return nil
}

// normalisePath spells a path that narrows a report as it is stored. "" narrows nothing.
func normalisePath(s *site.Site, path string) (string, error) {
	if path == "" {
		return "", nil
	}
	if path[0] != '/' || scrub.Printable(path) != path {
		return "", fault.Invalid("path: must start with / and hold no control characters")
	}
	return s.Identity().Page(path), nil
}

// optional returns nil for "", which is how an absent value is stored.
func optional[Text ~string](text Text) *Text {
	if text == "" {
		return nil
	}
	return &text
}
