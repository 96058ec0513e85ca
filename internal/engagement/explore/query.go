package explore

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dogear/dogear/internal/calendar"
)

// Query is what a Counter is told of a pass.
type Query struct {
	// Selection has only days that have rows.
	Selection
	Groupings []Grouping
	// Until is as in Pass.
	Until time.Time
	// Goals are those of the site's that can matter.
	Goals []GoalRule
	// ByDay counts a visitor or a session once on each day.
	ByDay bool
	// Freezing counts the events that have no value too, under NoValue.
	Freezing bool

	site *catalog
}

// CreditQuery asks for the credit of some days' conversions. A Query's rows are the touches that there can be.
type CreditQuery struct {
	By     *Dimension
	Days   []calendar.Day
	Window time.Duration
	// A touch has the flag Touch, and an arrival by a share Landing. Both meet Where.
	Touch, Landing Flags
	Where          []Condition
	// Apart asks for the credit of each day, and there of each goal besides that of all, which is NoValue.
	// Without it, every day is 0 and every goal NoValue.
	Apart bool
}

// ViewGrain says which pageviews a ViewCounter takes alike, given the same page and finish.
type ViewGrain struct {
	// Cuts are times, in order. It does not tell apart those from one to just before the next.
	Cuts []time.Time
	// Published has, by address, the time from which it tells apart each of a page's first Hours hours.
	Published map[string]time.Time
	Hours     int
	// SourcesFrom, unless it is zero, is one of Cuts, from which it needs the sources.
	SourcesFrom time.Time
}

// Several reports whether an event can have more than one value.
func (d *Dimension) Several() bool { return d.several }

// Variant returns the dimension that d was made from, and the name of its property, if it is one's.
// Any other variant has all the values of that dimension together: in order, with a Joint between two.
func (d *Dimension) Variant() (of *Dimension, property string, is bool) {
	base, suffix, is := strings.Cut(string(d.Name), " ")
	if Name(base) == Property {
		property = suffix
	}
	return Find(Name(base)), property, is
}

// Lookup returns the values of a dimension that is derived from a time or a page's facts, by the stored value that gives
// them. Any other stored value gives those in rest. For other dimensions, known is nil.
func (q *Query) Lookup(d *Dimension) (known map[string][]string, rest []string) {
	var stored []string
	switch {
	case d.derive != nil && d.Kind == OfTime:
		stored, rest = d.Stored().periods(q.site, q.Range), []string{""}
	case d.from == Address:
		stored = slices.AppendSeq(slices.Collect(maps.Keys(q.site.pages.byAddress)), maps.Keys(q.site.pages.byPath))
		rest = d.values(q.site, "")
	default:
		return nil, nil
	}
	known = make(map[string][]string, len(stored))
	for _, label := range stored {
		known[label] = d.values(q.site, label)
	}
	return known, rest
}
