package graph

import (
	"context"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/ingest"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/sharegraph"
	"github.com/dogear/dogear/internal/workspace/site"
)

func (r siteResolver) ReferralChains(
	ctx context.Context, s *site.Site, days calendar.Range, goal *string, where []*explore.Condition, path *string, convertedOnly bool,
	token, sharedPath, text *string, trackedOnly bool, order sharegraph.Order, first int, after *string,
) (*report.Referrals, error) {
	paging, err := report.NewSharePaging(order, first, after)
	if err != nil {
		return nil, err
	}
	kept, err := narrowed(ctx, where)
	if err != nil {
		return nil, err
	}
	search := report.ShareSearch{SharedPath: orZero(sharedPath), Text: orZero(text)}
	if trackedOnly {
		if search.Tokens, err = r.TrackedLinks.Tokens(ctx, s); err != nil {
			return nil, err
		}
	}
	return r.Reports.Referrals(ctx, s, report.ReferralQuery{
		Range: days, Goal: goal, Where: kept, Path: orZero(path), ConvertedOnly: convertedOnly, Token: orZero(token),
		ShareSearch: search, Order: order, Paging: paging,
	})
}

func (r mutationResolver) CreateTrackedLink(ctx context.Context, input gql.TrackedLinkInput) (*ingest.Link, error) {
	s, err := r.editorSite(ctx, input.Site)
	if err != nil {
		return nil, err
	}
	link, err := r.Links.Make(ctx, s, input.URL, input.Network, input.ShareParam)
	if err != nil {
		return nil, err
	}
	return link, r.TrackedLinks.Add(ctx, s, link.Token, link.URL)
}

type shareNodeResolver struct{ *Resolver }

func (r root) ShareNode() gql.ShareNodeResolver { return shareNodeResolver(r) }

func (r shareNodeResolver) TrackedURL(ctx context.Context, node *report.ShareNode) (*string, error) {
	return lookUp(ctx, "tracked link", node.Token, r.TrackedLinks.URLs)
}

func (shareNodeResolver) Children(
	_ context.Context, node *report.ShareNode, order sharegraph.Order, first int, after *string,
) ([]*report.ShareNode, error) {
	paging, err := report.NewSharePaging(order, first, after)
	if err != nil {
		return nil, err
	}
	return node.Children(order, paging), nil
}
