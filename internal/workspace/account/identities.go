package account

import (
	"context"
	"errors"
	"slices"

	"github.com/dogear/dogear/db"
)

// Why someone whom a provider knows is not let in.
var (
	ErrUnverified    = errors.New("the provider gave no verified email address")
	ErrNotInvited    = errors.New("no user has that email address, and no rule lets it join")
	ErrOtherIdentity = errors.New("the user with that email address is known to the provider as someone else")
)

// AllSites stands, among a newcomer's sites, for every site that there is when they join.
const AllSites = "*"

// Identity is someone whom an OpenID provider has vouched for.
type Identity struct {
	Issuer, Subject string
	// Email is empty unless the provider has verified it.
	Email string
	// Newcomer is what they may do if they are no user yet, or nil if they may not join.
	Newcomer *Grant
}

// SignOn signs in the user of an identity. The first time, that is the user with its email address, or else a new one.
func (s *Service) SignOn(ctx context.Context, who Identity) (signIn SignIn, err error) {
	err = s.changeUsers(ctx, func(tx *db.Tx, sites siteList) error {
		user, err := tx.UserIdentityGetUser(ctx, who.Issuer, who.Subject)
		if db.IsMissing(err) {
			user, err = s.adopt(ctx, tx, sites, who)
		}
		if err == nil {
			signIn, err = s.startSignIn(ctx, tx.Queries, user)
		}
		return err
	})
	return signIn, err
}

func (s *Service) adopt(ctx context.Context, tx *db.Tx, sites siteList, who Identity) (db.User, error) {
	newcomer, err := s.newUser(ctx, who.Email, nil)
	if err != nil {
		return db.User{}, ErrUnverified
	}
	user, err := tx.UserGetByEmail(ctx, newcomer.Email)
	if db.IsMissing(err) {
		if who.Newcomer == nil {
			return user, ErrNotInvited
		}
		user, err = insertUser(ctx, tx, sites, newcomer, sites.existing(*who.Newcomer))
	}
	if err != nil {
		return user, err
	}
	// An invitation that stayed open could set a password, which would outlast their removal at the provider.
	if err := tx.UserLinkDeleteByUser(ctx, user.ID); err != nil {
		return user, err
	}
	// An address can pass to another person, whom the provider gives another subject.
	if err = tx.UserIdentityCreate(ctx, who.Issuer, who.Subject, user.ID); db.IsDuplicate(err) {
		err = ErrOtherIdentity
	}
	return user, err
}

// existing leaves out of a grant the sites that are not there, so that a deleted one keeps nobody from joining.
func (l siteList) existing(grant Grant) Grant {
	kept := Grant{Role: grant.Role}
	for _, s := range l {
		if slices.Contains(grant.Sites, s.Slug) || slices.Contains(grant.Sites, AllSites) {
			kept.Sites = append(kept.Sites, s.Slug)
		}
	}
	return kept
}
