package account

import (
	"context"
	"crypto/rand"
	"errors"
	"net/netip"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/access"
)

const (
	invitationLifetime = 7 * 24 * time.Hour
	resetLifetime      = 24 * time.Hour
	// ownResetLifetime is for a link that anyone can have sent.
	ownResetLifetime = time.Hour
	// ownResetsOnEmail is how many of those one address gets in a throttleWindow.
	ownResetsOnEmail = 3
)

var errLinkUsed = fault.Forbidden("this link is wrong, used or too old: ask for a new one")

// Link lets one user in, once, and has them choose a password. Only the digest of its token is stored.
type Link struct {
	User      *User
	Token     string
	ExpiresAt time.Time
}

// IsInvitation reports whether the link's user has never been in.
func (l *Link) IsInvitation() bool { return !l.User.HasPassword && l.User.LastSignInAt == nil }

// NewLink returns a link for a user, in place of any that they have.
func (s *Service) NewLink(ctx context.Context, userID string) (*Link, error) {
	if s.PasswordsOff {
		return nil, errPasswordsOff
	}
	return s.replaceLinks(ctx, userID, false)
}

// NewCommandLink is NewLink for whoever runs the server. Its link works even where passwords are off.
func (s *Service) NewCommandLink(ctx context.Context, userID string) (*Link, error) {
	return s.replaceLinks(ctx, userID, true)
}

func (s *Service) replaceLinks(ctx context.Context, userID string, fromCommand bool) (*Link, error) {
	link := &Link{Token: rand.Text(), ExpiresAt: s.now().Add(resetLifetime)}
	return link, s.changeUser(ctx, userID, func(tx *db.Tx, sites siteList, user db.User) error {
		if link.User = sites.user(user); link.IsInvitation() {
			link.ExpiresAt = s.now().Add(invitationLifetime)
		}
		if err := tx.UserLinkDeleteByUser(ctx, user.ID); err != nil {
			return err
		}
		return link.store(ctx, tx.Queries, fromCommand)
	})
}

func (l *Link) store(ctx context.Context, queries *db.Queries, fromCommand bool) error {
	return queries.UserLinkCreate(ctx, db.UserLinkCreateParams{
		Digest: access.DigestOf(l.Token), UserID: db.ParseID(l.User.ID), FromCommand: fromCommand, ExpiresAt: l.ExpiresAt,
	})
}

// AllowOwnReset counts a stranger's request for a reset, whether or not the user exists. It can fail with a *Throttled.
func (s *Service) AllowOwnReset(ctx context.Context, email string, client netip.Addr) error {
	if s.PasswordsOff {
		return errPasswordsOff
	}
	email, err := NormaliseEmail(email)
	if err != nil {
		return err
	}
	err = s.countAttempt(ctx, []counter{countersOf(email, client)[0], {emailCounter("reset " + email), ownResetsOnEmail}})
	if throttled, ok := errors.AsType[*Throttled](err); ok {
		throttled.of = "requests for a link"
	}
	return err
}

// NewOwnReset returns the link to mail for such a request, beside any that the user has. It is a fault if there is no such
// user, or if they use only single sign-on: a password would let them in after the provider has stopped doing so.
func (s *Service) NewOwnReset(ctx context.Context, email string) (*Link, error) {
	email, _ = NormaliseEmail(email) // "" is an address that no user has
	user, err := s.queries.UserGetByEmail(ctx, email)
	signsOn := false
	if err == nil && user.PasswordHash == "" {
		signsOn, err = s.queries.UserIdentityExists(ctx, user.ID)
	}
	if db.IsMissing(err) || signsOn {
		return nil, fault.NotFound("there is no such user with a password")
	} else if err != nil {
		return nil, err
	}
	link := &Link{User: siteList{}.user(user), Token: rand.Text(), ExpiresAt: s.now().Add(ownResetLifetime)}
	return link, link.store(ctx, s.queries, false)
}

// UseLink sets the password of a link's user and signs them in. Where passwords are off, it only signs them in.
func (s *Service) UseLink(ctx context.Context, token, password string) (signIn SignIn, err error) {
	// Checked before the lock too, so that a stranger cannot have passwords hashed.
	if _, err := s.linkUser(ctx, s.queries, token); err != nil {
		return "", err
	}
	var hash string
	if !s.PasswordsOff {
		if hash, err = HashPassword(ctx, "password", password); err != nil {
			return "", err
		}
	}
	err = s.changeUsers(ctx, func(tx *db.Tx, _ siteList) error {
		user, err := s.linkUser(ctx, tx.Queries, token)
		if err == nil && hash != "" {
			_, err = tx.UserReplacePassword(ctx, hash, user.ID, user.PasswordHash)
			user.PasswordHash = hash
		}
		if err == nil {
			err = closeOldWays(ctx, tx, user)
		}
		if err == nil {
			signIn, err = s.startSignIn(ctx, tx.Queries, user)
		}
		return err
	})
	return signIn, err
}

// LinkEmail returns the address of the user whom a link would let in.
func (s *Service) LinkEmail(ctx context.Context, token string) (string, error) {
	user, err := s.linkUser(ctx, s.queries, token)
	return user.Email, err
}

func (s *Service) linkUser(ctx context.Context, queries *db.Queries, token string) (db.User, error) {
	user, err := queries.UserLinkGetUser(ctx, access.DigestOf(token), s.now(), !s.PasswordsOff)
	if db.IsMissing(err) {
		err = errLinkUsed
	}
	return user, err
}
