package main

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"

	"github.com/dogear/dogear/internal/workspace/account"
	"github.com/dogear/dogear/internal/workspace/invitation"
)

type linkFlags struct {
	PublicURL string `env:"DOGEAR_PUBLIC_URL" placeholder:"URL" help:"Where users reach the server. The default is http://127.0.0.1:8080."`
}

func (f linkFlags) publicURL() (*url.URL, error) {
	return (&serveSettings{PublicURL: cmp.Or(f.PublicURL, "http://127.0.0.1:8080")}).publicURL(nil)
}

// printLink puts a user's new link alone on standard output.
func printLink(ctx context.Context, accounts *account.Service, publicURL *url.URL, userID string) error {
	link, err := accounts.NewCommandLink(ctx, userID)
	if err == nil {
		fmt.Fprintf(os.Stderr, "This lets %s in once, as %s, until %s:\n", link.User.Email, describeGrant(link.User.Grant), timeOrNever(&link.ExpiresAt))
		fmt.Println(invitation.URLOf(publicURL, link))
	}
	return err
}

type userInviteCommand struct {
	Email string     `arg:"" help:"The address to sign in with. No mail is sent to it."`
	Flags grantFlags `embed:""`
	Link  linkFlags  `embed:""`
}

func (c *userInviteCommand) Run(ctx context.Context, s *settings) error {
	publicURL, err := c.Link.publicURL()
	if err != nil {
		return err
	}
	return s.withAccounts(ctx, func(accounts *account.Service) error {
		user, err := accounts.InviteUser(ctx, c.Email, c.Flags.grant())
		if err != nil {
			return err
		}
		return printLink(ctx, accounts, publicURL, user.ID)
	})
}

type userLinkCommand struct {
	Email string    `arg:"" help:"The user's address."`
	Link  linkFlags `embed:""`
}

func (c *userLinkCommand) Run(ctx context.Context, s *settings) error {
	publicURL, err := c.Link.publicURL()
	if err != nil {
		return err
	}
	return s.withUser(ctx, c.Email, func(accounts *account.Service, id string) error { return printLink(ctx, accounts, publicURL, id) })
}
