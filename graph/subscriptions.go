package graph

import (
	"context"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/team/brief"
	"github.com/dogear/dogear/internal/team/subscription"
	"github.com/dogear/dogear/internal/workspace/site"
)

func (r siteResolver) Brief(ctx context.Context, s *site.Site, period brief.Period, day *calendar.Day, segment *string) (_ *brief.Brief, err error) {
	request := brief.Request{Site: s, Period: period, Day: period.Before(r.Reports.Today(s)).From}
	if day != nil {
		request.Day = *day
	}
	if segment != nil {
		if request.Segment, err = r.SavedSegments.Get(ctx, s, *segment); err != nil {
			return nil, err
		}
	}
	return r.Resolver.Subscriptions.Briefs.Write(ctx, request)
}

// Subscriptions is for editors since it lists people's addresses.
func (r siteResolver) Subscriptions(ctx context.Context, s *site.Site) ([]*subscription.Subscription, error) {
	return asEditor(ctx, func(site.Allowed) ([]*subscription.Subscription, error) { return r.Resolver.Subscriptions.List(ctx, s) })
}

func (r mutationResolver) CreateSubscription(ctx context.Context, input gql.CreateSubscriptionInput) (*subscription.New, error) {
	s, err := r.editorSite(ctx, input.Site)
	if err != nil {
		return nil, err
	}
	return r.Subscriptions.Create(ctx, s, subscription.Draft{Kind: input.Kind, Channel: input.Channel, To: input.To, Segment: input.Segment})
}

func (r mutationResolver) DeleteSubscription(ctx context.Context, id string) (bool, error) {
	return asEditor(ctx, func(mayEdit site.Allowed) (bool, error) { return true, r.Subscriptions.Delete(ctx, id, mayEdit) })
}

func (r mutationResolver) TestSubscription(ctx context.Context, id string) (bool, error) {
	return asEditor(ctx, func(mayEdit site.Allowed) (bool, error) { return true, r.Subscriptions.Test(ctx, id, mayEdit) })
}
