package account

import (
	"context"
	"crypto/rand"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/classify/scrub"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/access"
)

const (
	// tokenPrefix lets a secret scanner, or a reader, tell what a leaked token is.
	tokenPrefix        = "dogear_"
	maxTokenNameLength = 100
)

// Token is an API token, less its secret.
type Token struct {
	ID   string
	Name string
	// Hint is the end of the secret.
	Hint string
	Grant
	CreatedAt  time.Time
	LastUsedAt *time.Time
}

// NewToken is a token that has just been made, with the one sight of its secret.
type NewToken struct {
	Token  *Token
	Secret string
}

func (l siteList) token(row db.ApiToken) *Token {
	return &Token{db.FormatID(row.ID), row.Name, row.Hint, l.grant(row.Role, row.SiteIds), row.CreatedAt, row.LastUsedAt}
}

// CreateToken makes an API token.
func (s *Service) CreateToken(ctx context.Context, name string, grant Grant) (*NewToken, error) {
	name = strings.TrimSpace(name)
	if name == "" || utf8.RuneCountInString(name) > maxTokenNameLength || scrub.Printable(name) != name {
		return nil, fault.Invalid("name: must be 1 to %d characters, on one line", maxTokenNameLength)
	}
	sites, err := listSites(ctx, s.queries)
	if err != nil {
		return nil, err
	}
	siteIDs, err := sites.ids(grant)
	if err != nil {
		return nil, err
	}
	secret := tokenPrefix + rand.Text() + rand.Text()[:6]
	row, err := s.queries.TokenCreate(ctx, db.TokenCreateParams{
		Digest: access.DigestOf(secret), Name: name, Hint: secret[len(secret)-4:], Role: string(grant.Role), SiteIds: siteIDs, CreatedAt: s.now(),
	})
	if err != nil {
		return nil, err
	}
	return &NewToken{sites.token(row), secret}, nil
}

// Tokens lists the API tokens, the newest first.
func (s *Service) Tokens(ctx context.Context) ([]*Token, error) {
	sites, err := listSites(ctx, s.queries)
	if err != nil {
		return nil, err
	}
	rows, err := s.queries.TokenList(ctx)
	tokens := make([]*Token, len(rows))
	for i, row := range rows {
		tokens[i] = sites.token(row)
	}
	return tokens, err
}

// RevokeToken deletes an API token. It returns once no node takes a beacon with it.
func (s *Service) RevokeToken(ctx context.Context, id string) error {
	deleted, err := s.queries.TokenDelete(ctx, db.ParseID(id))
	if err == nil && deleted == 0 {
		return fault.NotFound("there is no API token with that id")
	}
	if err == nil {
		time.Sleep(tokenListLifetime)
	}
	return err
}

// Bearer returns what the API token with that secret may do, or ErrAnonymous. A writer's is a fault.
func (s *Service) Bearer(ctx context.Context, secret string) (access.Principal, error) {
	if !IsAPIToken(secret) {
		return access.Principal{}, ErrAnonymous
	}
	token, err := s.queries.TokenGetByDigest(ctx, access.DigestOf(secret))
	if db.IsMissing(err) {
		return access.Principal{}, ErrAnonymous
	}
	if Role(token.Role) == Writer {
		return access.Principal{}, fault.Forbidden("this token may only send beacons, to /api/telemetry/collect")
	}
	// A busy token costs one write a minute.
	if now := s.now(); err == nil && (token.LastUsedAt == nil || now.Sub(*token.LastUsedAt) >= time.Minute) {
		err = s.queries.TokenMarkUsed(ctx, now, token.ID)
	}
	if err != nil {
		return access.Principal{}, err
	}
	return principal(token.Role, token.SiteIds), nil
}
