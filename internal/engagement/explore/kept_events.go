package explore

import (
	"encoding/binary"

	"github.com/dogear/dogear/internal/engagement/daycolumn"
	"github.com/dogear/dogear/internal/engagement/event"
)

// idField has each Row.StoredID.
var idField = daycolumn.Field{Name: "id", Numbers: true}

func idStart(id event.ID) uint32 { return max(binary.BigEndian.Uint32(id[:]), 1) }

// eventKey tells events apart. Of two in the same millisecond, the odds that it does not are 1 in 4 billion.
type eventKey struct {
	ms      int64
	idStart uint32
}

// eventKeyBytes is about what one takes in a map.
const eventKeyBytes = 40

// KeptEvents are the shares and form submits that a selection keeps. It lets the reports that list those obey conditions.
type KeptEvents map[eventKey]struct{}

// Has reports whether the event of that Unix millisecond and id is one.
func (k KeptEvents) Has(ms int64, id [16]byte) bool {
	_, kept := k[eventKey{ms, idStart(id)}]
	return kept
}

// listKept adds a slice's to the scan's.
func (w *worker) listKept() error {
	var times column
	if err := w.batch.Read(timeField, &times); err != nil {
		return err
	}
	if err := w.batch.Read(idField, &w.column); err != nil {
		return err
	}
	w.listing.Lock()
	defer w.listing.Unlock()
	before := len(w.keptEvents)
	for _, run := range w.batch.Order {
		span := w.batch.Spans[run]
		for row, end := w.batch.RowsOf(run); row < end; row++ {
			if (w.masked && w.keep[row]&own == 0) || w.column.Values[row] == 0 {
				continue
			}
			w.keptEvents[eventKey{w.startOf(span.Day()) + int64(times.Values[row]), w.column.Values[row]}] = struct{}{}
		}
	}
	return w.hold((len(w.keptEvents) - before) * eventKeyBytes)
}
