package graph

import (
	"context"
	"slices"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/collect/clientaddr"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/access"
	"github.com/dogear/dogear/internal/workspace/site"
)

func (r queryResolver) Sites(ctx context.Context) ([]*site.Site, error) {
	sites, err := r.Resolver.Sites.List(ctx)
	return slices.DeleteFunc(sites, func(s *site.Site) bool { return !access.From(ctx).CanRead(s.ID) }), err
}

func (r queryResolver) Site(ctx context.Context, slug string) (*site.Site, error) {
	s, err := r.Resolver.Sites.Get(ctx, slug)
	if fault.CodeOf(err) == fault.CodeNotFound || (err == nil && !access.From(ctx).CanRead(s.ID)) {
		return nil, nil //nolint:nilnil // GraphQL's null
	}
	return s, err
}

func (r mutationResolver) CreateSite(ctx context.Context, input gql.CreateSiteInput) (*site.Site, error) {
	if err := access.RequireAdmin(ctx); err != nil {
		return nil, err
	}
	change, err := settingsChange(input, input.ExcludedNetworks, input.ContentRules)
	if err != nil {
		return nil, err
	}
	settings := site.DefaultSettings()
	change(&settings)
	s, err := r.Sites.CreateFrom(ctx, site.Draft{Slug: input.Slug, Mode: input.Mode, Settings: settings, RetentionDays: input.RetentionDays})
	if err != nil {
		return nil, err
	}
	return s, r.SiteChanged(ctx, s)
}

func (r mutationResolver) UpdateSite(
	ctx context.Context, slug string, input gql.UpdateSiteInput, expected *gql.UpdateSiteInput,
) (*site.Site, error) {
	if err := access.RequireAdmin(ctx); err != nil {
		return nil, err
	}
	change, err := settingsChange(input, input.ExcludedNetworks, input.ContentRules)
	if err != nil {
		return nil, err
	}
	was := orZero(expected)
	read, err := settingsChange(was, was.ExcludedNetworks, was.ContentRules)
	if err != nil {
		return nil, err
	}
	s, err := r.Sites.UpdateExpecting(ctx, slug, read, change)
	if err != nil {
		return nil, err
	}
	return s, r.SiteChanged(ctx, s)
}

func (r mutationResolver) DeleteSite(ctx context.Context, slug string) (bool, error) {
	s, err := r.adminSite(ctx, slug)
	if err != nil {
		return false, err
	}
	if err := r.Sites.Delete(ctx, slug); err != nil {
		return false, err
	}
	r.Aggregates.Forget(ctx, s)
	return true, r.SiteChanged(ctx, s)
}

// settingsChange returns the change that an input of createSite or updateSite asks for. excluded and rules are the
// two fields of it whose types are not their settings'. A list that was left out is nil, and an empty one is not.
func settingsChange(input any, excluded []string, rules []*content.Rule) (func(*site.Settings), error) {
	networks, err := clientaddr.ParseNetworks(excluded)
	if err != nil {
		return nil, fault.Invalid("excludedNetworks: %v", err)
	}
	return func(s *site.Settings) {
		s.Take(input)
		if excluded != nil {
			s.ExcludedNetworks = networks
		}
		if rules != nil {
			s.ContentRules = content.Rules{}
			for _, rule := range rules {
				s.ContentRules = append(s.ContentRules, *rule)
			}
		}
	}, nil
}

func (siteResolver) ContentRules(_ context.Context, s *site.Site) ([]*content.Rule, error) {
	return firstOf(s.ContentRules, content.MaxRules)
}

func (siteResolver) ExcludedNetworks(_ context.Context, s *site.Site) ([]string, error) {
	networks := make([]string, len(s.ExcludedNetworks))
	for i, network := range s.ExcludedNetworks {
		networks[i] = network.String()
	}
	return networks, nil
}

func (r siteResolver) Horizon(_ context.Context, s *site.Site) (calendar.Day, error) {
	return r.Reports.Horizon(s), nil
}

func (siteResolver) EventRetentionDays(_ context.Context, s *site.Site) (int, error) {
	return s.Retention.Days(), nil
}
