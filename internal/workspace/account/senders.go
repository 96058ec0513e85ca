package account

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/access"
	"github.com/dogear/dogear/internal/workspace/snapshot"
)

const (
	// BeaconsPerMinute is each token's budget on one node. It may be spent all at once.
	BeaconsPerMinute = 60_000
	// tokenListLifetime is how long a node believes its list of tokens. RevokeToken waits it out.
	tokenListLifetime = time.Second
	// adminTokenID stands for the admin token, which has no row.
	adminTokenID = 0
)

var errCannotWrite = fault.Forbidden("Authorization: this token may only read; a beacon needs a writer's or an admin's")

// IsAPIToken reports whether secret has the form of an API token, and so was meant for Dogear.
func IsAPIToken(secret string) bool { return strings.HasPrefix(secret, tokenPrefix) }

// Sender is a token that may write beacons.
type Sender struct {
	admin   bool
	siteIDs []int32
	*usage
}

// usage is what one node knows of a token's traffic. It outlives each list of tokens.
type usage struct {
	budget *rate.Limiter
	marked rate.Sometimes
}

// CanWrite reports whether the token may write to a site.
func (s *Sender) CanWrite(siteID int32) bool { return s.admin || slices.Contains(s.siteIDs, siteID) }

// Allow counts a beacon at now, and reports whether it is within the token's budget.
func (s *Sender) Allow(now time.Time) bool { return s.budget.AllowN(now, 1) }

// tokenList has every API token, by its digest.
type tokenList map[string]db.ApiToken

// Senders recognises the tokens that come with beacons, from a list in memory.
type Senders struct {
	accounts   *Service
	adminToken access.Digest
	tokens     *snapshot.Cache[tokenList]
	usages     sync.Map // by token id
}

// Senders returns the one Senders of a node.
func (s *Service) Senders(adminToken access.Digest) *Senders {
	return &Senders{accounts: s, adminToken: adminToken, tokens: snapshot.New(func(ctx context.Context) (*tokenList, error) {
		rows, err := s.queries.TokenList(ctx)
		tokens := make(tokenList, len(rows))
		for _, row := range rows {
			tokens[string(row.Digest)] = row
		}
		return &tokens, err
	})}
}

// Find returns the sender whose token that is, or ErrAnonymous. A token that may only read is a fault.
func (s *Senders) Find(ctx context.Context, secret string) (*Sender, error) {
	if s.adminToken.Matches(secret) {
		return &Sender{admin: true, usage: s.usageOf(adminTokenID)}, nil
	}
	token, err := s.token(ctx, secret)
	if err != nil {
		return nil, err
	}
	if role := Role(token.Role); role != Admin && role != Writer {
		return nil, errCannotWrite
	}
	sender := &Sender{admin: Role(token.Role) == Admin, siteIDs: token.SiteIds, usage: s.usageOf(token.ID)}
	// No beacon waits for the time of last use, or is lost for it.
	sender.marked.Do(func() { go s.markUsed(context.WithoutCancel(ctx), token.ID) })
	return sender, nil
}

// token reads the list again for a secret that is not in it, so that a token works from the moment it is made.
func (s *Senders) token(ctx context.Context, secret string) (db.ApiToken, error) {
	if !IsAPIToken(secret) {
		return db.ApiToken{}, ErrAnonymous
	}
	digest := access.DigestOf(secret)
	if tokens, current := s.tokens.Latest(tokenListLifetime); current {
		if token, known := (*tokens)[string(digest)]; known {
			return token, nil
		}
	}
	tokens, err := s.tokens.Fresh(ctx)
	if err != nil {
		return db.ApiToken{}, err
	}
	token, known := (*tokens)[string(digest)]
	if !known {
		return token, ErrAnonymous
	}
	return token, nil
}

func (s *Senders) usageOf(id int32) *usage {
	known, found := s.usages.Load(id)
	if !found {
		known, _ = s.usages.LoadOrStore(id, &usage{
			budget: rate.NewLimiter(BeaconsPerMinute/60, BeaconsPerMinute), marked: rate.Sometimes{Interval: time.Minute},
		})
	}
	return known.(*usage)
}

func (s *Senders) markUsed(ctx context.Context, id int32) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_ = s.accounts.queries.TokenMarkUsed(ctx, s.accounts.now(), id)
}
