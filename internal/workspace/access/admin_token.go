package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/internal/secret"
)

// Digest is the SHA-256 of a secret. The nil Digest matches nothing.
type Digest []byte

// DigestOf returns the digest of text, or nil if text is empty.
func DigestOf(text string) Digest {
	if text == "" {
		return nil
	}
	sum := sha256.Sum256([]byte(text))
	return sum[:]
}

// Matches reports, in constant time, whether text is the secret.
func (d Digest) Matches(text string) bool {
	return d != nil && subtle.ConstantTimeCompare(d, DigestOf(text)) == 1
}

// AdminToken returns the digest of the admin token: the configured one if there is
// one, or else the installation's own. made is that token if this call made it. Only
// its digest is stored, so this is the one chance to show it.
func AdminToken(ctx context.Context, pool *pgxpool.Pool, configured string) (digest Digest, made string, err error) {
	if configured != "" {
		return DigestOf(configured), "", nil
	}
	candidate := rand.Text()
	digest, created, err := secret.Keep(ctx, pool, "admin_token_digest", DigestOf(candidate))
	if created {
		made = candidate
	}
	return digest, made, err
}
