// Package sharegraph turns share events into referral chains: which share led to
// which, and which share gets the credit for each conversion.
//
// A Builder works out authors, parents and credit from all retained events, and counts
// those of one range of time. Count then sums the trees. Neither recurses or takes
// quadratic time. No result holds a visitor id.
package sharegraph

import (
	"bytes"
	"cmp"
)

// Kind is the type of an Event.
type Kind uint8

// The events that make up chains.
const (
	// Share is a share event: the visitor passed on a link that carries Token.
	Share Kind = iota
	// Visit is a share_visit: the visitor opened a link that carries Token.
	Visit
	// Submit is a form_submit.
	Submit
)

// Event is a stored event of a human visitor.
type Event struct {
	Kind Kind
	// ID orders events of equal time, bytewise. No two events have the same.
	ID [16]byte
	// At is in Unix milliseconds.
	At      int64
	Visitor string
	// Token is read for a Share and a Visit. A Share without one is ignored.
	Token string
	// ParentToken and Path are read for a Share.
	ParentToken string
	Path        string
	// Target is the network of a Share, or the goal of a Submit.
	Target string
}

// moment is an event's place in the order of events.
type moment struct {
	at int64
	id [16]byte
}

func (e *Event) moment() moment { return moment{e.At, e.ID} }

func (m moment) compare(other moment) int {
	if m.at != other.at {
		return cmp.Compare(m.at, other.at)
	}
	return bytes.Compare(m.id[:], other.id[:])
}

// Range is the Unix milliseconds from From up to, but not including, To.
type Range struct{ From, To int64 }

func (r Range) has(at int64) bool { return r.From <= at && at < r.To }
