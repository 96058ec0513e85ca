// Package identity owns the ids by which someone can be erased, in any mode. An app's devices are its
// visitors, and its users are its persons.
package identity

import (
	"maps"

	"github.com/dogear/dogear/internal/classify/scrub"
	"github.com/dogear/dogear/internal/fault"
)

// Limits on an id.
const (
	MaxIDBytes       = 128 // of a visitor or session
	MaxPersonIDBytes = 256 // of a person or account
)

// Visitor is a visitor of one site. The same id on another site is someone else.
type Visitor struct {
	SiteID int32
	ID     string
}

// Person is a person id of one site. Its ID is "" for a row that names nobody.
type Person struct {
	SiteID int32
	ID     string
}

// Refused holds those who are suppressed, or whose site is deleted.
type Refused struct {
	Visitors map[Visitor]bool
	Persons  map[Person]bool
}

// Has reports whether a row of that visitor and person may not be written.
func (r Refused) Has(visitor Visitor, person Person) bool {
	return r.Visitors[visitor] || r.Persons[person]
}

// And returns those who are in r or in others. It may change r.
func (r Refused) And(others Refused) Refused {
	if !r.Any() {
		return others
	}
	maps.Copy(r.Visitors, others.Visitors)
	maps.Copy(r.Persons, others.Persons)
	return r
}

// Any reports whether anyone is refused.
func (r Refused) Any() bool { return len(r.Visitors)+len(r.Persons) > 0 }

// CheckID refuses what cannot be a visitor or session id. These are joined with
// NUL to make an event's id, so a NUL inside one would let a sender claim another
// visitor's event ids in advance.
func CheckID(field, id string) error {
	if id == "" || len(id) > MaxIDBytes {
		return fault.Invalid("%s: must be a string of 1 to %d bytes", field, MaxIDBytes)
	}
	if scrub.Printable(id) != id {
		return fault.Invalid("%s: must not hold control characters", field)
	}
	return nil
}
