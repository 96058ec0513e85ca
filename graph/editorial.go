package graph

import (
	"context"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/editorial"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

func (r siteResolver) PostGroups(
	ctx context.Context, s *site.Site, days calendar.Range, by explore.Name, where []*explore.Condition,
	orderBy editorial.GroupOrder, minViews, first int, after *string,
) (_ *report.PostGroups, err error) {
	q := report.PostGroupsQuery{Range: days, By: by, Order: orderBy, MinViews: minViews}
	if q.Where, err = narrowed(ctx, where); err != nil {
		return nil, err
	}
	if q.Paging, err = listing.NewPaging(q.ListName(), first, after); err != nil {
		return nil, err
	}
	return r.Reports.PostGroups(ctx, s, q)
}

func (r siteResolver) NewPosts(
	ctx context.Context, s *site.Site, where []*explore.Condition, first int, after *string,
) (*report.NewPosts, error) {
	paging, err := listing.NewPaging(report.NewPostsOrder, first, after)
	if err != nil {
		return nil, err
	}
	kept, err := narrowed(ctx, where)
	if err != nil {
		return nil, err
	}
	return r.Reports.NewPosts(ctx, s, kept, paging)
}

func (r siteResolver) PostByAge(
	ctx context.Context, s *site.Site, path string, host *string, where []*explore.Condition,
) (*report.PostByAge, error) {
	kept, err := narrowed(ctx, where)
	if err != nil {
		return nil, err
	}
	return r.Reports.PostByAge(ctx, s, orZero(host), path, kept)
}

func (r siteResolver) FadingPosts(
	ctx context.Context, s *site.Site, where []*explore.Condition, first int, after *string,
) (*report.FadingPosts, error) {
	paging, err := listing.NewPaging(report.FadingPostsOrder, first, after)
	if err != nil {
		return nil, err
	}
	kept, err := narrowed(ctx, where)
	if err != nil {
		return nil, err
	}
	return r.Reports.FadingPosts(ctx, s, kept, paging)
}

func (r siteResolver) RightNow(ctx context.Context, s *site.Site, where []*explore.Condition) (*report.RightNow, error) {
	kept, err := narrowed(ctx, where)
	if err != nil {
		return nil, err
	}
	return r.Reports.RightNow(ctx, s, kept)
}

type (
	postResolver     struct{ *Resolver }
	surgeResolver    struct{ *Resolver }
	rightNowResolver struct{}
)

func (r root) Post() gql.PostResolver       { return postResolver(r) }
func (r root) Surge() gql.SurgeResolver     { return surgeResolver(r) }
func (root) RightNow() gql.RightNowResolver { return rightNowResolver{} }

func (r postResolver) Title(ctx context.Context, post *explore.Post) (*string, error) {
	return lookUp(ctx, "title", post.Address(), r.Reports.Titles)
}

func (r surgeResolver) Title(ctx context.Context, surge *editorial.Surge) (*string, error) {
	return lookUp(ctx, "title", surge.Host+surge.Path, r.Reports.Titles)
}

func (surgeResolver) Sources(_ context.Context, surge *editorial.Surge, first int) ([]*listing.LabelCount, error) {
	return firstOf(surge.Sources, first)
}

func (rightNowResolver) Sources(_ context.Context, now *report.RightNow, first int) ([]*listing.LabelCount, error) {
	return firstOf(now.Sources, first)
}

func (rightNowResolver) Surges(_ context.Context, now *report.RightNow, first int) ([]*editorial.Surge, error) {
	return firstOf(now.Surges, first)
}
