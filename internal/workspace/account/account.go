// Package account owns users and API tokens: their passwords, roles and grants, their
// sign-ins and identities, and the links that let someone in. All of it lives in the primary
// database, and a change holds on every node at once. Only Senders keeps any of it in memory.
package account

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/access"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Service reads and changes accounts. It does not ask who is calling.
type Service struct {
	// PasswordsOff refuses every password of a user. It is set before any call.
	PasswordsOff bool

	pool    *pgxpool.Pool
	queries *db.Queries
	now     func() time.Time
}

// NewService returns the accounts of the primary database.
func NewService(pool *pgxpool.Pool, now func() time.Time) *Service {
	return &Service{pool: pool, queries: db.New(pool), now: now}
}

// Role is what a user or a token may do.
type Role string

// The roles.
const (
	Admin  Role = "ADMIN"
	Editor Role = "EDITOR"
	Viewer Role = "VIEWER"
	// Writer is for tokens alone: one may send beacons to its sites, and do nothing else.
	Writer Role = "WRITER"
)

// Released is the role as it is shown to clients that were written before there were editors.
func (r Role) Released() Role {
	if r == Editor {
		return Viewer
	}
	return r
}

// Grant is a role, with the slugs of the sites that it is for. An admin has them all, and so lists none.
type Grant struct {
	Role  Role
	Sites []string
}

// ReleasedRole is what the API calls `role`.
func (g Grant) ReleasedRole() Role { return g.Role.Released() }

func principal(role string, siteIDs []int32) access.Principal {
	return access.Principal{Admin: Role(role) == Admin, Editor: Role(role) == Editor, SiteIDs: siteIDs}
}

// siteList turns grants from slugs into the ids that are stored, and back. It is in order of slug.
type siteList []db.Site

func listSites(ctx context.Context, queries *db.Queries) (siteList, error) {
	return queries.SiteList(ctx)
}

// ids checks a grant, and returns the ids of its sites.
func (l siteList) ids(grant Grant) ([]int32, error) {
	switch {
	case !slices.Contains([]Role{Admin, Editor, Viewer, Writer}, grant.Role):
		return nil, fault.Invalid("role: must be ADMIN, EDITOR, VIEWER or WRITER")
	case grant.Role == Writer && len(grant.Sites) == 0:
		return nil, fault.Invalid("sites: name the sites that the token may write to")
	case grant.Role == Admin && len(grant.Sites) > 0:
		return nil, fault.Invalid("sites: an admin has every site, so name none")
	}
	bySlug := make(map[string]db.Site, len(l))
	for _, s := range l {
		bySlug[s.Slug] = s
	}
	ids := []int32{}
	for _, slug := range grant.Sites {
		s, exists := bySlug[slug]
		if !exists {
			return nil, site.NotFound(slug)
		}
		if grant.Role == Writer && site.Mode(s.Mode) != site.Engagement {
			return nil, fault.Invalid("sites: the mode of %s is %s, and only an ENGAGEMENT site takes a token with its events", slug, s.Mode)
		}
		ids = append(ids, s.ID)
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// userIDs is ids for a user's grant.
func (l siteList) userIDs(grant Grant) ([]int32, error) {
	if !slices.Contains([]Role{Admin, Editor, Viewer}, grant.Role) {
		return nil, fault.Invalid("role: must be ADMIN, EDITOR or VIEWER")
	}
	return l.ids(grant)
}

// grant leaves out the sites that have been deleted.
func (l siteList) grant(role string, siteIDs []int32) Grant {
	grant := Grant{Role: Role(role), Sites: []string{}}
	for _, s := range l {
		if slices.Contains(siteIDs, s.ID) {
			grant.Sites = append(grant.Sites, s.Slug)
		}
	}
	return grant
}
