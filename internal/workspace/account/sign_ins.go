package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/netip"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/access"
)

// SignInLifetime is how long a sign-in lasts, used or not.
const SignInLifetime = 30 * 24 * time.Hour

var (
	// ErrAnonymous is the answer to a token or a sign-in that is not, or is no longer, known.
	ErrAnonymous = errors.New("no valid credentials")
	// ErrWrongPassword is also the answer to an email address that no user has.
	ErrWrongPassword = errors.New("the email or the password is wrong")

	errPasswordsOff = fault.Forbidden("passwords are turned off here: use single sign-on")
)

// SignIn is the secret by which a browser is known as a user. Only its digest is stored.
type SignIn string

// SignIn checks a password that came from client. It can fail with ErrWrongPassword or a *Throttled.
func (s *Service) SignIn(ctx context.Context, email, password string, client netip.Addr) (SignIn, error) {
	user, err := s.checkPassword(ctx, email, password, client)
	if err != nil {
		return "", err
	}
	return s.startSignIn(ctx, s.queries, user)
}

// checkPassword does the same work, and gives the same answer, whether or not the user exists.
func (s *Service) checkPassword(ctx context.Context, email, password string, client netip.Addr) (db.User, error) {
	if s.PasswordsOff {
		return db.User{}, errPasswordsOff
	}
	email, _ = NormaliseEmail(email) // "" is an address that no user has
	user, err := s.queries.UserGetByEmail(ctx, email)
	if err != nil && !db.IsMissing(err) {
		return db.User{}, err
	}
	return user, s.CheckPassword(ctx, email, user.PasswordHash, password, client)
}

// CheckPassword compares a password that came from client with a hash, which "" never matches. Attempts
// are counted under owner: an email address, or another name. It can fail with ErrWrongPassword or a *Throttled.
func (s *Service) CheckPassword(ctx context.Context, owner, hash, password string, client netip.Addr) error {
	counters := countersOf(owner, client)
	if err := s.countAttempt(ctx, counters); err != nil {
		return err
	}
	switch matches, err := passwordMatches(ctx, hash, password); {
	case err != nil:
		return err
	case !matches:
		return ErrWrongPassword
	}
	return s.refundAttempt(ctx, counters)
}

func (s *Service) startSignIn(ctx context.Context, queries *db.Queries, user db.User) (SignIn, error) {
	secret, now := rand.Text(), s.now()
	started, err := queries.SignInCreate(ctx, db.SignInCreateParams{
		Digest: access.DigestOf(secret), UserID: user.ID, PasswordHash: user.PasswordHash, Now: now, ExpiresAt: now.Add(SignInLifetime),
	})
	if err == nil && started == 0 {
		err = ErrWrongPassword
	}
	return SignIn(secret), err
}

// SignedIn returns the user of a sign-in, with the role and grants that they have now.
func (s *Service) SignedIn(ctx context.Context, signIn SignIn) (access.Principal, error) {
	user, err := s.queries.SignInGetUser(ctx, access.DigestOf(string(signIn)), s.now())
	if db.IsMissing(err) {
		return access.Principal{}, ErrAnonymous
	} else if err != nil {
		return access.Principal{}, err
	}
	p := principal(user.Role, user.SiteIds)
	p.User = &access.User{ID: db.FormatID(user.ID), Email: user.Email, HasPassword: user.PasswordHash != "" && !s.PasswordsOff}
	return p, nil
}

// SignOut ends a sign-in, if it has not ended.
func (s *Service) SignOut(ctx context.Context, signIn SignIn) error {
	return s.queries.SignInDelete(ctx, access.DigestOf(string(signIn)))
}

// ChangePassword is for a user who knows their current one. It ends all their
// sign-ins and returns a new one. It is throttled as SignIn is.
func (s *Service) ChangePassword(ctx context.Context, email, current, next string, client netip.Addr) (signIn SignIn, err error) {
	wrong := fault.Invalid("currentPassword: is not your password")
	user, err := s.checkPassword(ctx, email, current, client)
	if errors.Is(err, ErrWrongPassword) {
		return "", wrong
	} else if err != nil {
		return "", err
	}
	hash, err := HashPassword(ctx, "newPassword", next)
	if err != nil {
		return "", err
	}
	err = db.Write(ctx, s.pool, func(tx *db.Tx) error {
		if replaced, err := tx.UserReplacePassword(ctx, hash, user.ID, user.PasswordHash); err != nil || replaced == 0 {
			return cmp.Or(err, wrong)
		}
		if err := closeOldWays(ctx, tx, user); err != nil {
			return err
		}
		user.PasswordHash = hash
		signIn, err = s.startSignIn(ctx, tx.Queries, user)
		return err
	})
	return signIn, err
}

// closeOldWays follows a new password. It ends a user's sign-ins and links, and lifts the throttle on their email.
func closeOldWays(ctx context.Context, tx *db.Tx, user db.User) error {
	if err := tx.SignInDeleteByUser(ctx, user.ID); err != nil {
		return err
	}
	if err := tx.UserLinkDeleteByUser(ctx, user.ID); err != nil {
		return err
	}
	return tx.PasswordAttemptClear(ctx, emailCounter(user.Email))
}

// Expire deletes the sign-ins, links and counts of attempts that have run out.
func (s *Service) Expire(ctx context.Context) error { return s.queries.SignInExpire(ctx, s.now()) }
