package store

import (
	"context"
	"iter"
	"time"

	"github.com/dogear/dogear/internal/engagement/event"
)

// Appender stores events.
type Appender interface {
	// Append commits the events that are not yet stored, except those of suppressed visitors, suppressed persons
	// and deleted sites. After an error, it is safe to try again.
	Append(ctx context.Context, events []event.Event) (event.Receipt, error)
}

// Digest stands for a site's events in one quarter hour. It is the same in any store that has the same ones.
type Digest struct {
	StartAt time.Time
	// Checksum is the sum of the first four bytes of each id.
	Events, Checksum int64
}

// EventLog holds raw events, each once.
type EventLog interface {
	Appender
	// EventsBetween yields a site's events from start on and before end, in order of time, a page at a time.
	EventsBetween(ctx context.Context, siteID int32, start, end time.Time) iter.Seq2[[]event.Event, error]
	// Digests returns, in order, each quarter hour from start to end in which a site has events.
	Digests(ctx context.Context, siteID int32, start, end time.Time) ([]Digest, error)
	// Counts returns each quarter hour from start to end that has events.
	Counts(ctx context.Context, start, end time.Time) ([]QuarterHour, error)
	// Keys returns the first of a site's keys that follow after and lie before end.
	Keys(ctx context.Context, siteID int32, after Key, end time.Time, most int) ([]Key, error)
	// EventsAt returns the events that have these keys, which are in order. There is at least one.
	EventsAt(ctx context.Context, siteID int32, keys []Key) ([]event.Event, error)
}

// QuarterHour counts a site's events in 15 minutes. Every site's horizon falls between two.
type QuarterHour struct {
	SiteID  int32
	StartAt time.Time
	Events  int64
}

// Key is an event's place in a site's order, and whose it is.
type Key struct {
	At        time.Time
	ID        event.ID
	VisitorID string
	ImportID  int64
}

// Compare orders keys as Keys returns them.
func (k Key) Compare(other Key) int {
	if order := k.At.Compare(other.At); order != 0 {
		return order
	}
	return k.ID.Compare(other.ID)
}
