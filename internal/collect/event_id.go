package collect

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
)

// EventID identifies an event within its site: the first 128 bits of a SHA-256.
type EventID [16]byte

// NewEventID hashes parts, joined by NUL. At most the last part may itself hold a NUL,
// or two different lists could give one id.
func NewEventID(parts ...string) EventID {
	joined := make([]byte, 0, 512) // on the stack
	for i, part := range parts {
		if i > 0 {
			joined = append(joined, 0)
		}
		joined = append(joined, part...)
	}
	sum := sha256.Sum256(joined)
	return EventID(sum[:len(EventID{})])
}

// Hex returns the id as 32 hex digits.
func (id EventID) Hex() string { return hex.EncodeToString(id[:]) }

// Compare orders ids bytewise, as Postgres orders uuids.
func (id EventID) Compare(other EventID) int { return bytes.Compare(id[:], other[:]) }
