package groupcommit

import (
	"errors"
	"time"

	"github.com/dogear/dogear/internal/collect"
)

// Writers is how many connections a queue of events writes through. With two, one can
// work while the other waits for the disk; more would only make the groups smaller.
const Writers = 2

// GroupRows is about how many events share one transaction.
const GroupRows = 2000

// ForEvents returns the options of a queue in front of a table of raw events.
func ForEvents(isBadRow func(error) bool) Options {
	return Options{
		Writers: Writers, GroupRows: GroupRows, QueuedRows: 30_000, Company: 200, Patience: 20 * time.Millisecond,
		Timeout: 5 * time.Second, IsBadRow: isBadRow,
	}
}

// CauseOf returns the cause under which events count when the queue or the database fails them with err.
func CauseOf(err error) collect.Cause {
	switch {
	case errors.Is(err, ErrFull):
		return collect.QueueFull
	case errors.Is(err, ErrTimeout):
		return collect.StoreTimeout
	}
	return collect.StoreFailed
}
