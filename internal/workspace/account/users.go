package account

import (
	"cmp"
	"context"
	"net/mail"
	"strings"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/classify/scrub"
	"github.com/dogear/dogear/internal/fault"
)

// User is someone who can sign in.
type User struct {
	ID    string
	Email string
	Grant
	CreatedAt    time.Time
	LastSignInAt *time.Time
	HasPassword  bool
}

func (l siteList) user(row db.User) *User {
	return &User{db.FormatID(row.ID), row.Email, l.grant(row.Role, row.SiteIds), row.CreatedAt, row.LastSignInAt, row.PasswordHash != ""}
}

// NormaliseEmail spells an address as it is stored.
func NormaliseEmail(text string) (string, error) {
	email := strings.ToLower(strings.TrimSpace(text))
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email || len(email) > 254 || scrub.HasControl(email) {
		return "", fault.Invalid("email: must be an address such as name@example.com")
	}
	return email, nil
}

// Users lists every user, by email.
func (s *Service) Users(ctx context.Context) ([]*User, error) {
	sites, err := listSites(ctx, s.queries)
	if err != nil {
		return nil, err
	}
	rows, err := s.queries.UserList(ctx)
	users := make([]*User, len(rows))
	for i, row := range rows {
		users[i] = sites.user(row)
	}
	return users, err
}

// UserID returns the id of the user who has that email address.
func (s *Service) UserID(ctx context.Context, email string) (string, error) {
	email, err := NormaliseEmail(email)
	if err != nil {
		return "", err
	}
	row, err := s.queries.UserGetByEmail(ctx, email)
	if db.IsMissing(err) {
		return "", fault.NotFound("there is no user %s", email)
	}
	return db.FormatID(row.ID), err
}

// CreateUser adds a user.
func (s *Service) CreateUser(ctx context.Context, email, password string, grant Grant) (*User, error) {
	return s.createUser(ctx, email, &password, grant)
}

// InviteUser adds a user who has no password. They get in by a link, or by single sign-on.
func (s *Service) InviteUser(ctx context.Context, email string, grant Grant) (*User, error) {
	return s.createUser(ctx, email, nil, grant)
}

func (s *Service) createUser(ctx context.Context, email string, password *string, grant Grant) (created *User, err error) {
	user, err := s.newUser(ctx, email, password)
	if err != nil {
		return nil, err
	}
	err = s.changeUsers(ctx, func(tx *db.Tx, sites siteList) error {
		row, err := insertUser(ctx, tx, sites, user, grant)
		created = sites.user(row)
		return err
	})
	return created, err
}

// newUser does the slow part of adding a user, so that it is not done under a lock.
func (s *Service) newUser(ctx context.Context, email string, password *string) (user db.UserCreateParams, err error) {
	if user.Email, err = NormaliseEmail(email); err != nil {
		return user, err
	}
	if user.CreatedAt = s.now(); password != nil {
		user.PasswordHash, err = HashPassword(ctx, "password", *password)
	}
	return user, err
}

func insertUser(ctx context.Context, tx *db.Tx, sites siteList, user db.UserCreateParams, grant Grant) (row db.User, err error) {
	if user.SiteIds, err = sites.userIDs(grant); err != nil {
		return row, err
	}
	user.Role = string(grant.Role)
	if row, err = tx.UserCreate(ctx, user); db.IsDuplicate(err) {
		err = fault.Conflict("email: there is already a user %s", user.Email)
	}
	return row, err
}

// UserChange is a change to a user. What is nil stays as it is.
type UserChange struct {
	Role     *Role
	Sites    []string
	Password *string
}

// UpdateUser changes a user. A new password ends their sign-ins, and lifts the throttle on their email.
func (s *Service) UpdateUser(ctx context.Context, id string, change UserChange) (updated *User, err error) {
	var hash string
	if change.Password != nil {
		if hash, err = HashPassword(ctx, "password", *change.Password); err != nil {
			return nil, err
		}
	}
	err = s.changeUser(ctx, id, func(tx *db.Tx, sites siteList, old db.User) error {
		grant := sites.grant(old.Role, old.SiteIds)
		if change.Role != nil && *change.Role != grant.Role {
			grant = Grant{Role: *change.Role}
		}
		if change.Sites != nil {
			grant.Sites = change.Sites
		}
		siteIDs, err := sites.userIDs(grant)
		if err != nil {
			return err
		}
		row, err := tx.UserUpdate(ctx, db.UserUpdateParams{
			ID: old.ID, PasswordHash: cmp.Or(hash, old.PasswordHash), Role: string(grant.Role), SiteIds: siteIDs,
		})
		if updated = sites.user(row); err != nil || hash == "" {
			return err
		}
		return closeOldWays(ctx, tx, old)
	})
	return updated, err
}

// DeleteUser removes a user, and with them their sign-ins.
func (s *Service) DeleteUser(ctx context.Context, id string) error {
	return s.changeUser(ctx, id, func(tx *db.Tx, _ siteList, old db.User) error { return tx.UserDelete(ctx, old.ID) })
}

func (s *Service) changeUser(ctx context.Context, id string, fn func(*db.Tx, siteList, db.User) error) error {
	return s.changeUsers(ctx, func(tx *db.Tx, sites siteList) error {
		old, err := tx.UserGet(ctx, db.ParseID(id))
		if db.IsMissing(err) {
			return fault.NotFound("there is no user with that id")
		} else if err != nil {
			return err
		}
		return fn(tx, sites, old)
	})
}

// changeUsers runs one change at a time, and keeps two rules whatever the change is:
// once there is an admin there always is one, and no link for a first admin is open.
func (s *Service) changeUsers(ctx context.Context, fn func(*db.Tx, siteList) error) error {
	return db.Write(ctx, s.pool, func(tx *db.Tx) error {
		if err := tx.UserLockAll(ctx); err != nil {
			return err
		}
		before, err := tx.UserCountAdmins(ctx)
		if err != nil {
			return err
		}
		sites, err := listSites(ctx, tx.Queries)
		if err != nil {
			return err
		}
		if err := fn(tx, sites); err != nil {
			return err
		}
		switch after, err := tx.UserCountAdmins(ctx); {
		case err != nil:
			return err
		case after > 0:
			return tx.FirstAdminLinkDeleteAll(ctx)
		case before > 0:
			return fault.Conflict("this is the last admin: make another user an admin first")
		}
		return nil
	})
}
