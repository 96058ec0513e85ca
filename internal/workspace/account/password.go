package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/dogear/dogear/internal/fault"
)

// A password's length is counted in characters.
const (
	minPasswordLength = 10
	maxPasswordLength = 256
)

// passwordHash is an Argon2id hash, with the cost at which it was made.
type passwordHash struct {
	memoryKiB, passes uint32
	salt, key         []byte
}

const (
	hashHeader = "$argon2id$v=19$m=%d,t=%d,p=1$"
	keyBytes   = 32
	// hashingWait is how long a password may wait its turn.
	hashingWait = 10 * time.Second
)

// hashing bounds the hashes that this process works on at once, so that a flood of
// sign-ins can take neither its memory nor more than one core from the beacons.
var hashing = make(chan struct{}, 1)

var errHashingBusy = errors.New("too many passwords are waiting to be checked")

// newHash returns a hash at today's cost that no password matches yet.
func newHash() passwordHash {
	return passwordHash{memoryKiB: 19 << 10, passes: 2, salt: []byte(rand.Text())}
}

// derive normalises the password first, since keyboards compose accents in different ways.
func (h passwordHash) derive(ctx context.Context, password string) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, hashingWait, errHashingBusy)
	defer cancel()
	select {
	case hashing <- struct{}{}:
		defer func() { <-hashing }()
		return argon2.IDKey([]byte(norm.NFKC.String(password)), h.salt, h.passes, h.memoryKiB, 1, keyBytes), nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// String returns the hash in the PHC string format, which other Argon2 tools read.
func (h passwordHash) String() string {
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(hashHeader, h.memoryKiB, h.passes) + encode(h.salt) + "$" + encode(h.key)
}

func parseHash(text string) (h passwordHash, err error) {
	var rest string
	_, err = fmt.Sscanf(text, hashHeader+"%s", &h.memoryKiB, &h.passes, &rest)
	salt, key, _ := strings.Cut(rest, "$")
	var saltErr, keyErr error
	h.salt, saltErr = base64.RawStdEncoding.DecodeString(salt)
	h.key, keyErr = base64.RawStdEncoding.DecodeString(key)
	if errors.Join(err, saltErr, keyErr) != nil || h.passes == 0 {
		return h, errors.New("a stored password hash is damaged: set a new password with dogear user password")
	}
	return h, nil
}

// HashPassword checks a new password and returns its hash. field names it in a fault.
func HashPassword(ctx context.Context, field, password string) (string, error) {
	if length := utf8.RuneCountInString(password); length < minPasswordLength || length > maxPasswordLength || !utf8.ValidString(password) {
		return "", fault.Invalid("%s: must be %d to %d characters", field, minPasswordLength, maxPasswordLength)
	}
	hash := newHash()
	var err error
	hash.key, err = hash.derive(ctx, password)
	return hash.String(), err
}

// passwordMatches takes as long for the empty hash, that of a user who does not exist or has none, as for any other.
func passwordMatches(ctx context.Context, stored, password string) (matches bool, err error) {
	hash := newHash()
	if stored != "" {
		if hash, err = parseHash(stored); err != nil {
			return false, err
		}
	}
	key, err := hash.derive(ctx, password)
	return err == nil && subtle.ConstantTimeCompare(key, hash.key) == 1, err
}
