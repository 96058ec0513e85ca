package sharedlink

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/saved"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/access"
	"github.com/dogear/dogear/internal/workspace/account"
	"github.com/dogear/dogear/internal/workspace/site"
)

const (
	maxPerSite      = 100
	maxFrameOrigins = 20
	// maxConditions leaves half of a question's to whoever follows the link.
	maxConditions = explore.MaxConditions / 2
	secretPrefix  = "dogear_link_"
)

// Registry reads and changes links in the primary database, so a change holds on every node at once.
type Registry struct {
	pool      *pgxpool.Pool
	accounts  *account.Service
	publicURL *url.URL
	now       func() time.Time
}

// NewRegistry returns the links of an installation. accounts checks their passwords.
func NewRegistry(pool *pgxpool.Pool, accounts *account.Service, publicURL *url.URL, now func() time.Time) *Registry {
	return &Registry{pool, accounts, publicURL, now}
}

// Draft is a link that is to be made.
type Draft struct {
	Name         string
	Where        []explore.Condition
	Password     *string
	ExpiresAt    *time.Time
	FrameOrigins []string
}

// New is a link that has just been made, with the one sight of its secret.
type New struct {
	Link        *Link
	URL, Secret string
}

// Create makes a link.
func (r *Registry) Create(ctx context.Context, s *site.Site, draft Draft) (*New, error) {
	row, err := r.prepare(ctx, s, draft)
	if err != nil {
		return nil, err
	}
	made := &New{Secret: secretPrefix + rand.Text()}
	row.Page, row.Digest = strings.ToLower(rand.Text()[:16]), access.DigestOf(made.Secret)
	// A browser sends no fragment, so the secret reaches no log and no Referer.
	made.URL = r.publicURL.String() + "/shared/" + row.Page + "/#" + made.Secret
	return made, db.Write(ctx, r.pool, func(tx *db.Tx) error {
		if err := s.Lock(ctx, tx); err != nil {
			return err
		}
		if count, err := tx.SharedLinkCount(ctx, s.ID); err != nil {
			return err
		} else if count >= maxPerSite {
			return fault.Conflict("the site has %d shared links, which is the limit: revoke one first", maxPerSite)
		}
		stored, err := tx.SharedLinkCreate(ctx, row)
		if err == nil {
			made.Link, err = decode(stored)
		}
		return err
	})
}

func (r *Registry) prepare(ctx context.Context, s *site.Site, draft Draft) (row db.SharedLinkCreateParams, err error) {
	row = db.SharedLinkCreateParams{SiteID: s.ID, CreatedAt: r.now(), ExpiresAt: draft.ExpiresAt}
	if row.Name, err = saved.CleanName(draft.Name); err != nil {
		return row, err
	}
	if row.Conditions, err = encodeConditions(s, draft.Where); err != nil {
		return row, err
	}
	if row.FrameOrigins, err = frameOrigins(draft.FrameOrigins); err != nil {
		return row, err
	}
	if draft.ExpiresAt != nil && !draft.ExpiresAt.After(row.CreatedAt) {
		return row, fault.Invalid("expiresAt: must be in the future")
	}
	if draft.Password != nil {
		row.PasswordHash, err = account.HashPassword(ctx, "password", *draft.Password)
	}
	return row, err
}

func encodeConditions(s *site.Site, where []explore.Condition) ([]byte, error) {
	switch err := explore.CheckConditions(where); {
	case err != nil:
		return nil, err
	case len(where) > 0 && s.Mode != site.Engagement:
		return nil, fault.Invalid("where: only the reports of an ENGAGEMENT site take conditions")
	case slices.ContainsFunc(where, func(c explore.Condition) bool { return c.DropsWholeVisits() }):
		return nil, fault.Invalid("where: a link cannot leave out whole sessions or visitors, since two ranges would show who was left out")
	case len(where) > maxConditions:
		return nil, fault.Invalid("where: a link can have at most %d conditions", maxConditions)
	}
	encoded, err := json.Marshal(where)
	if len(encoded) > saved.MaxBytes {
		err = fault.Invalid("where: over the limit of %d KiB: use fewer or shorter values", saved.MaxBytes>>10)
	}
	return encoded, err
}

// policySource matches the origins that a Content-Security-Policy can name.
var policySource = regexp.MustCompile(`^https?://[a-z0-9.-]+(:\d+)?$`)

func frameOrigins(texts []string) ([]string, error) {
	if len(texts) > maxFrameOrigins {
		return nil, fault.Invalid("frameOrigins: at most %d are allowed", maxFrameOrigins)
	}
	origins := make([]string, len(texts))
	for i, text := range texts {
		origin, err := site.NormaliseOrigin(text)
		if err != nil || !policySource.MatchString(origin) {
			return nil, fault.Invalid("frameOrigins: %.80q is not an origin such as https://wiki.example.com", text)
		}
		origins[i] = origin
	}
	slices.Sort(origins)
	return slices.Compact(origins), nil
}

// List returns a site's links, the newest first. Those that have expired are among them.
func (r *Registry) List(ctx context.Context, s *site.Site) ([]*Link, error) {
	rows, err := db.New(r.pool).SharedLinkList(ctx, s.ID)
	links := make([]*Link, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		links[i], err = decode(rows[i])
	}
	return links, err
}

// Revoke deletes a link.
func (r *Registry) Revoke(ctx context.Context, id string) error {
	deleted, err := db.New(r.pool).SharedLinkDelete(ctx, db.ParseID(id))
	if err == nil && deleted == 0 {
		return fault.NotFound("there is no shared link with that id")
	}
	return err
}

var pageName = regexp.MustCompile(`^[a-z2-7]{16}$`)

// FrameOrigins returns the origins that may frame a link's page. A page that is no link's has none.
func (r *Registry) FrameOrigins(ctx context.Context, page string) (origins []string, err error) {
	if pageName.MatchString(page) {
		if origins, err = db.New(r.pool).SharedLinkFrameOrigins(ctx, page); db.IsMissing(err) {
			err = nil
		}
	}
	return origins, err
}
