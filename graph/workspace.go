package graph

import (
	"context"
	"net/url"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/collect/refusal"
	"github.com/dogear/dogear/internal/engagement/ingest"
	"github.com/dogear/dogear/internal/engagement/saved"
	"github.com/dogear/dogear/internal/engagement/trackedlink"
	"github.com/dogear/dogear/internal/team/sharedlink"
	"github.com/dogear/dogear/internal/team/subscription"
	"github.com/dogear/dogear/internal/workspace/access"
	"github.com/dogear/dogear/internal/workspace/account"
	"github.com/dogear/dogear/internal/workspace/invitation"
	"github.com/dogear/dogear/internal/workspace/site"
)

// WorkspaceServices are the services behind accounts and the workspace.
type WorkspaceServices struct {
	Accounts    *account.Service
	Invitations *invitation.Service
	PublicURL   *url.URL
	Links       *ingest.Links
	// TrackedLinks has the addresses of the links that Links has made.
	TrackedLinks  *trackedlink.Registry
	SavedSegments *saved.Segments
	SavedFunnels  *saved.Funnels
	Intake        Intake
	// These three ask the primary, so that an engagement site's first event shows at once.
	HasEvents, HasReaders func(context.Context, *site.Site) (bool, error)
	RecentBots            func(context.Context, *site.Site) ([]string, error)

	Refusals func(context.Context, *site.Site) ([]*refusal.Refusal, error)
}

// TeamServices are the services by which reports leave the dashboard.
type TeamServices struct {
	SharedLinks   *sharedlink.Registry
	Subscriptions *subscription.Service
}

func (r queryResolver) Server(ctx context.Context) (*gql.Server, error) {
	server := &gql.Server{PublicURL: r.PublicURL.String(), SendsMail: r.Invitations.SendsMail(), Passwords: !r.Accounts.PasswordsOff}
	if proxy := access.From(ctx).UntrustedProxy; proxy.IsValid() {
		server.UntrustedProxy = forAdmins(ctx, proxy.String())
	}
	readable, err := r.Sites(ctx)
	for _, s := range readable {
		if access.SharesOrigin(s, r.PublicURL) {
			server.SitesSharingOrigin = append(server.SitesSharingOrigin, s.Slug)
		}
	}
	return server, err
}
