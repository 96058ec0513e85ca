package graph

import (
	"context"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/team/sharedlink"
	"github.com/dogear/dogear/internal/workspace/site"
)

func (r siteResolver) ContentPerformance(
	ctx context.Context, s *site.Site, days calendar.Range, contentType, path *string, filter *report.Filter, search *string,
	orderBy report.ContentOrder, first int, after *string,
) (*report.Content, error) {
	paging, err := listing.NewPaging(string(orderBy), first, after)
	if err != nil {
		return nil, err
	}
	return r.Reports.Content(ctx, s, report.ContentQuery{
		Range: days, ContentType: orZero(contentType), Path: orZero(path), Filter: orZero(filter),
		Search: orZero(search), Order: orderBy, Paging: paging,
		SkipRows:     !selects(ctx, "rows") && !selects(ctx, "pageInfo"),
		WithPrevious: selects(ctx, "previous"), WithContentTypes: selects(ctx, "contentTypes"),
	})
}

func (r siteResolver) Breakdown(
	ctx context.Context, s *site.Site, days calendar.Range, by content.Dimension, contentType, path *string, filter *report.Filter,
	first int, after *string,
) (*report.Breakdown, error) {
	paging, err := listing.NewPaging(string(by), first, after)
	if err != nil {
		return nil, err
	}
	selection := report.Selection{Range: days, ContentType: orZero(contentType), Path: orZero(path), Filter: orZero(filter)}
	return r.Reports.Breakdown(ctx, s, selection, by, paging)
}

func (r siteResolver) Live(ctx context.Context, s *site.Site, byHost bool) (*report.Live, error) {
	if byHost {
		return r.Reports.LiveByHost(ctx, s)
	}
	return r.Reports.Live(ctx, s)
}

func (r siteResolver) Hosts(ctx context.Context, s *site.Site) ([]string, error) {
	hosts, err := r.Reports.Hosts(ctx, s)
	if link := sharedlink.Of(ctx); link.Confined() && err == nil {
		// One host tells no pages apart, so it is not worth a pass.
		if len(hosts) < 2 {
			return nil, nil
		}
		return r.Reports.HostsWhere(ctx, s, link.Where)
	}
	return hosts, err
}

type liveResolver struct{}

func (root) LiveReport() gql.LiveReportResolver { return liveResolver{} }

func (liveResolver) Pages(_ context.Context, live *report.Live, first int) ([]*report.LivePage, error) {
	return firstOf(live.Pages, first)
}
