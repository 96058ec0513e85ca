package sharedlink

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/workspace/access"
	"github.com/dogear/dogear/internal/workspace/account"
)

// passLifetime is how long a password, once given, need not be given again.
const passLifetime = 12 * time.Hour

// ErrLocked is the answer to the secret of a link whose password has yet to be given.
var ErrLocked = errors.New("this shared link needs its password")

// IsToken reports whether a bearer token has the form of a link's: its secret, or what Unlock made of that.
func IsToken(token string) bool { return strings.HasPrefix(token, secretPrefix) }

func (r *Registry) find(ctx context.Context, secret string) (db.SharedLink, error) {
	row, err := db.New(r.pool).SharedLinkGetOpen(ctx, access.DigestOf(secret), r.now())
	if db.IsMissing(err) {
		err = account.ErrAnonymous
	}
	return row, err
}

// Bearer returns what a link's token may do. It can fail with account.ErrAnonymous or ErrLocked.
func (r *Registry) Bearer(ctx context.Context, token string) (none access.Principal, err error) {
	secret, pass, _ := strings.Cut(token, ".")
	row, err := r.find(ctx, secret)
	if err != nil {
		return none, err
	}
	now := r.now()
	if row.PasswordHash != "" {
		end, _, _ := strings.Cut(pass, ".")
		until, _ := strconv.ParseInt(end, 10, 64) // 0 has passed
		if now.Unix() >= until || !hmac.Equal([]byte(token), []byte(unlocked(row, secret, until))) {
			return none, ErrLocked
		}
	}
	// A busy link costs one write a minute.
	if row.LastUsedAt == nil || now.Sub(*row.LastUsedAt) >= time.Minute {
		if err := db.New(r.pool).SharedLinkMarkUsed(ctx, now, row.ID); err != nil {
			return none, err
		}
	}
	link, err := decode(row)
	if err != nil {
		return none, err
	}
	return access.Principal{SiteIDs: []int32{row.SiteID}, Link: link}, nil
}

// Unlock returns a bearer token for a link's secret and password. It is throttled as signing in is.
// A token needs no cookie, which a browser would keep from a frame on another site.
func (r *Registry) Unlock(ctx context.Context, secret, password string, client netip.Addr) (string, error) {
	row, err := r.find(ctx, secret)
	if err != nil || row.PasswordHash == "" {
		return secret, err
	}
	if err := r.accounts.CheckPassword(ctx, "link "+row.Page, row.PasswordHash, password, client); err != nil {
		return "", err
	}
	return unlocked(row, secret, r.now().Add(passLifetime).Unix()), nil
}

// unlocked signs with the password's hash, which is salted and never leaves the database.
func unlocked(row db.SharedLink, secret string, until int64) string {
	signed := fmt.Sprintf("%s.%d", secret, until)
	mac := hmac.New(sha256.New, []byte(row.PasswordHash))
	mac.Write([]byte(signed))
	return fmt.Sprintf("%s.%x", signed, mac.Sum(nil))
}
