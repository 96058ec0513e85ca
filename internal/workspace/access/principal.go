// Package access owns who is calling, and what they may see and do.
package access

import (
	"context"
	"net/netip"
	"slices"

	"github.com/dogear/dogear/internal/fault"
)

// Principal is a caller who has been authenticated. The zero Principal may do nothing.
type Principal struct {
	Admin bool
	// SiteIDs are the sites that a caller who is no admin may read.
	SiteIDs []int32
	// Editor may also change the goals, funnels, segments, tracked links and subscriptions of those sites.
	Editor bool
	// User is who has signed in. It is nil for a token.
	User *User
	// Link is set for a caller who holds a shared link, and so may read only a part of their one site.
	Link Link
	// UntrustedProxy is valid if the request was forwarded, by a proxy whose headers are not believed.
	UntrustedProxy netip.Addr
}

// Link is a shared link. Package sharedlink owns what it allows.
type Link interface{ LinkID() int32 }

// User names a caller who has signed in.
type User struct {
	ID, Email   string
	HasPassword bool
}

// CanRead reports whether p may read a site, or even learn that it exists.
func (p Principal) CanRead(siteID int32) bool { return p.Admin || slices.Contains(p.SiteIDs, siteID) }

// CanEdit reports whether p has an editor's rights on a site.
func (p Principal) CanEdit(siteID int32) bool { return p.Admin || p.Editor && p.CanRead(siteID) }

// RequireEditor returns a fault unless p is an admin, or an editor of any site.
func (p Principal) RequireEditor() error {
	if !p.Admin && !p.Editor {
		return fault.Forbidden("only an admin or an editor may do this")
	}
	return nil
}

// RequireAdmin returns a fault unless p is an admin.
func (p Principal) RequireAdmin() error {
	if !p.Admin {
		return fault.Forbidden("only an admin may do this")
	}
	return nil
}

type contextKey struct{}

// With returns a context for the work done on p's behalf.
func With(ctx context.Context, p Principal) context.Context {
	return context.WithValue(ctx, contextKey{}, p)
}

// From returns the caller of ctx.
func From(ctx context.Context) Principal {
	p, _ := ctx.Value(contextKey{}).(Principal)
	return p
}

// RequireAdmin returns a fault unless the caller of ctx is an admin.
func RequireAdmin(ctx context.Context) error { return From(ctx).RequireAdmin() }
