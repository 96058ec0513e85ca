package secret

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"hash"

	"github.com/jackc/pgx/v5/pgxpool"
)

// SuppressionKeyName is the name under which the SuppressionKey is kept.
const SuppressionKeyName = "suppression_key"

// SuppressionKey lets an erased visitor or person be recognised without their id being kept.
type SuppressionKey []byte

// LoadSuppressionKey returns the installation's key, and makes it on first use.
func LoadSuppressionKey(ctx context.Context, pool *pgxpool.Pool) (SuppressionKey, error) {
	key, _, err := Keep(ctx, pool, SuppressionKeyName, []byte(rand.Text()))
	return key, err
}

// Hash returns what the suppressions table holds for a visitor.
func (k SuppressionKey) Hash(visitorID string) []byte { return k.Hasher().Visitor(visitorID) }

// PersonHash returns what the same table holds for a person.
func (k SuppressionKey) PersonHash(personID string) []byte { return k.Hasher().Person(personID) }

// Hasher makes many hashes at half the cost. It is for one goroutine.
type Hasher struct{ mac hash.Hash }

// Hasher returns a new one.
func (k SuppressionKey) Hasher() Hasher { return Hasher{hmac.New(sha256.New, k)} }

// Visitor is SuppressionKey.Hash.
func (h Hasher) Visitor(id string) []byte {
	h.mac.Reset()
	h.mac.Write([]byte(id))
	return h.mac.Sum(nil)
}

// Person is SuppressionKey.PersonHash. No visitor id has a NUL, so none has this hash.
func (h Hasher) Person(id string) []byte { return h.Visitor("\x00person\x00" + id) }

// Seal encrypts an id that has to be kept until its erasure is complete.
func (k SuppressionKey) Seal(id string) []byte { return k.cipher().Seal(nil, nil, []byte(id), nil) }

// Open undoes Seal.
func (k SuppressionKey) Open(sealed []byte) (string, error) {
	id, err := k.cipher().Open(nil, nil, sealed, nil)
	return string(id), err
}

// Fingerprint tells one key from another without giving it away.
func (k SuppressionKey) Fingerprint() []byte { return k.Hash("\x00fingerprint")[:8] }

// No visitor id holds a NUL, so no suppression record is this cipher's key.
func (k SuppressionKey) cipher() cipher.AEAD {
	// Neither call fails for an AES key of 32 bytes.
	block, _ := aes.NewCipher(k.Hash("\x00seal"))
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}
