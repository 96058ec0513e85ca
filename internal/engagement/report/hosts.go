package report

import (
	"context"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

// MaxHosts is the most that Hosts returns.
const MaxHosts = 100

// Hosts returns those of a site's retained pages, in order.
func (r *Service) Hosts(ctx context.Context, s *site.Site) (hosts []string, err error) {
	if s.Mode == site.Engagement {
		hosts, _, err = ask(ctx, r, s, func(ctx context.Context, source Source) ([]string, error) { return source.Hosts(ctx, s) })
	}
	return hosts, err
}

// HostsWhere returns, in order, the hosts of the retained events that some conditions keep.
func (r *Service) HostsWhere(ctx context.Context, s *site.Site, where []explore.Condition) (hosts []string, err error) {
	answers, err := r.Explore(ctx, s, explore.Selection{Range: calendar.Range{From: r.Horizon(s), To: r.Today(s)}, Where: where},
		&Question{By: []explore.Name{explore.Host}, Order: explore.ByKey, Ascending: true, Paging: listing.Paging{First: MaxHosts}})
	if err != nil {
		return nil, err
	}
	for _, row := range answers[0].Rows {
		if row.Keys[0] != "" {
			hosts = append(hosts, row.Keys[0])
		}
	}
	return hosts, nil
}
