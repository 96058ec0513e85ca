package graph

import (
	"context"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/team/sharedlink"
	"github.com/dogear/dogear/internal/workspace/site"
)

func (r siteResolver) SharedLinks(ctx context.Context, s *site.Site) ([]*sharedlink.Link, error) {
	return asAdmin(ctx, func() ([]*sharedlink.Link, error) { return r.Resolver.SharedLinks.List(ctx, s) })
}

func (r mutationResolver) CreateSharedLink(ctx context.Context, input gql.CreateSharedLinkInput) (*sharedlink.New, error) {
	s, err := r.adminSite(ctx, input.Site)
	if err != nil {
		return nil, err
	}
	return r.SharedLinks.Create(ctx, s, sharedlink.Draft{
		Name: input.Name, Where: conditions(input.Where), Password: input.Password, ExpiresAt: input.ExpiresAt, FrameOrigins: input.FrameOrigins,
	})
}

func (r mutationResolver) RevokeSharedLink(ctx context.Context, id string) (bool, error) {
	return asAdmin(ctx, func() (bool, error) { return true, r.SharedLinks.Revoke(ctx, id) })
}
