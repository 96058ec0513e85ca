package graph

import (
	"context"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/team/sharedlink"
	"github.com/dogear/dogear/internal/workspace/access"
	"github.com/dogear/dogear/internal/workspace/account"
	"github.com/dogear/dogear/internal/workspace/site"
)

func (queryResolver) Me(ctx context.Context) (*gql.Caller, error) {
	principal, role := access.From(ctx), account.Viewer
	if principal.Admin {
		role = account.Admin
	} else if principal.Editor {
		role = account.Editor
	}
	caller := &gql.Caller{Role: role.Released(), FullRole: role, Link: sharedlink.Of(ctx)}
	if user := principal.User; user != nil {
		caller.UserID, caller.Email = &user.ID, &user.Email
		caller.HasPassword = user.HasPassword
	}
	return caller, nil
}

// asAdmin returns what work does, if the caller is an admin.
func asAdmin[Result any](ctx context.Context, work func() (Result, error)) (none Result, err error) {
	if err := access.RequireAdmin(ctx); err != nil {
		return none, err
	}
	return work()
}

// asEditor returns what work does, if the caller is an admin or an editor. work must keep to the sites that mayEdit allows.
func asEditor[Result any](ctx context.Context, work func(mayEdit site.Allowed) (Result, error)) (none Result, err error) {
	if err := access.From(ctx).RequireEditor(); err != nil {
		return none, err
	}
	return work(access.From(ctx).CanEdit)
}

// adminSite returns the site that an admin's request names. The role is checked
// first, so that nobody else can learn which sites exist.
func (r *Resolver) adminSite(ctx context.Context, slug string) (*site.Site, error) {
	return asAdmin(ctx, func() (*site.Site, error) { return r.Sites.Get(ctx, slug) })
}

// editorSite returns the site that an editor's request names. One that is not theirs looks like one that does not exist.
func (r *Resolver) editorSite(ctx context.Context, slug string) (*site.Site, error) {
	return asEditor(ctx, func(mayEdit site.Allowed) (*site.Site, error) {
		s, err := r.Sites.Get(ctx, slug)
		if err == nil && !mayEdit(s.ID) {
			return nil, site.NotFound(slug)
		}
		return s, err
	})
}
