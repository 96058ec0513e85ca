package content

import (
	"encoding/binary"
	"sort"
)

// bandStarts are in seconds.
var bandStarts = [...]int{0, 10, 30, 60, 120, 180, 300, 600}

// Band counts the readings of at least FromSeconds and under ToSeconds, which is nil for the last.
type Band struct {
	FromSeconds int
	ToSeconds   *int
	Readings    int64
}

// EngagedTime returns the spread of the readings' lengths.
func (m Metrics) EngagedTime() []Band {
	bands := make([]Band, len(bandStarts))
	for i, start := range bandStarts {
		if bands[i].FromSeconds = start; i > 0 {
			bands[i-1].ToSeconds = &start
		}
	}
	for seconds, readings := range m.Engaged.All() {
		bands[sort.SearchInts(bandStarts[:], seconds+1)-1].Readings += readings
	}
	return bands
}

// Append adds one reading to h, as append adds to a slice.
func (h Histogram) Append(seconds int) Histogram { return h.AppendMany(seconds, 1) }

// AppendMany is Append for that many readings of one length.
func (h Histogram) AppendMany(seconds int, readings int64) Histogram {
	return binary.AppendUvarint(binary.AppendUvarint(h, uint64(seconds)), uint64(readings))
}
