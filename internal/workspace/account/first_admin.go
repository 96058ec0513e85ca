package account

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/access"
)

// firstAdminLinkLifetime keeps an old log from being a way in, on an installation that never makes a user.
const firstAdminLinkLifetime = 24 * time.Hour

var errLinkClosed = fault.Forbidden("this link is wrong, used or over a day old: sign in if there is an admin, " +
	"or else restart Dogear for a new link")

// NeedsFirstAdmin reports whether no user is an admin.
func (s *Service) NeedsFirstAdmin(ctx context.Context) (bool, error) {
	admins, err := s.queries.UserCountAdmins(ctx)
	return admins == 0, err
}

// OfferFirstAdmin returns a new token with which the first admin can be made, or ""
// if there is one. The tokens that other nodes have offered stay good.
func (s *Service) OfferFirstAdmin(ctx context.Context) (string, error) {
	token := rand.Text()
	offered, err := s.queries.FirstAdminLinkCreate(ctx, access.DigestOf(token), s.now().Add(firstAdminLinkLifetime))
	if err != nil || offered == 0 {
		return "", err
	}
	return token, nil
}

// CreateFirstAdmin uses a token from OfferFirstAdmin to add an admin, and signs them in.
func (s *Service) CreateFirstAdmin(ctx context.Context, token, email, password string) (signIn SignIn, err error) {
	// Checked before the lock too, so that a stranger cannot have passwords hashed.
	if err := s.checkLink(ctx, s.queries, token); err != nil {
		return signIn, err
	}
	chosen := &password
	if s.PasswordsOff {
		chosen = nil
	}
	user, err := s.newUser(ctx, email, chosen)
	if err != nil {
		return signIn, err
	}
	err = s.changeUsers(ctx, func(tx *db.Tx, sites siteList) error {
		if err := s.checkLink(ctx, tx.Queries, token); err != nil {
			return err
		}
		row, err := insertUser(ctx, tx, sites, user, Grant{Role: Admin})
		if err == nil {
			signIn, err = s.startSignIn(ctx, tx.Queries, row)
		}
		return err
	})
	return signIn, err
}

func (s *Service) checkLink(ctx context.Context, queries *db.Queries, token string) error {
	open, err := queries.FirstAdminLinkIsOpen(ctx, access.DigestOf(token), s.now())
	if err == nil && !open {
		return errLinkClosed
	}
	return err
}
