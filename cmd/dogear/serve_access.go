package main

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/dogear/dogear/internal/workspace/access"
	"github.com/dogear/dogear/internal/workspace/site"
)

func (n *node) openAccess(ctx context.Context) error {
	if n.roles.has(roleWeb) {
		if err := n.warnOfSharedOrigins(ctx); err != nil {
			return err
		}
		if err := n.offerFirstAdmin(ctx); err != nil {
			return err
		}
	}
	digest, made, err := access.AdminToken(ctx, n.pool, n.Settings.AdminToken)
	if err != nil {
		return err
	}
	n.server.MountAccounts(n.users, digest)
	n.server.MountHome()
	if made != "" && n.roles.has(roleWeb) {
		n.greeting = append(n.greeting, fmt.Sprintf("Try the API at %s/graphiql#token=%s", n.publicURL, made))
	}
	if made != "" {
		n.greeting = append(n.greeting, "Admin token, shown only this once: "+made)
	}
	return nil
}

func (n *node) offerFirstAdmin(ctx context.Context) error {
	token, err := n.users.OfferFirstAdmin(ctx)
	if token != "" {
		// A browser sends no fragment, so the token reaches no proxy's log.
		n.greeting = append(n.greeting, fmt.Sprintf("Create the first admin: %s/#setup=%s", n.publicURL, token))
	}
	return err
}

func (n *node) warnOfSharedOrigins(ctx context.Context) error {
	sites, err := n.sites.List(ctx)
	for _, s := range sites {
		n.warnOfSharedOrigin(ctx, s)
	}
	return err
}

func (n *node) warnOfSharedOrigin(ctx context.Context, s *site.Site) {
	if access.SharesOrigin(s, n.publicURL) {
		slog.WarnContext(ctx, "the dashboard shares an origin with this site, so any script on its pages can act as whoever is signed in: "+
			"give DOGEAR_PUBLIC_URL a host of its own, and proxy only the scripts and collection routes under the site's", "site", s.Slug)
	}
}
