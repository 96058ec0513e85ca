// Package names owns the bound on a site's distinct event and property names: which names have a
// place, and what becomes of an event with one that has none.
package names

import (
	"maps"
	"slices"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
)

const (
	// MaxKept is how many names of each kind a site's events can have.
	MaxKept = 500
	// MaxLeftOut is how many of each kind are remembered as examples of what found no place.
	MaxLeftOut = 10
	// LeftOutDays is for how many days after its last an example is remembered.
	LeftOutDays = 1
	// Other stands for the name of an event that found no place. It needs none itself.
	Other = "(other)"
)

// Kind is what a name names.
type Kind string

// The kinds.
const (
	Event    Kind = "event"
	Property Kind = "property"
)

// Key is a name of one kind.
type Key struct {
	Kind Kind
	Name string
}

// Entry is what is known of a name. Its days are in UTC. They are those of its
// events if it is kept, and otherwise those on which it was left out.
type Entry struct {
	Kept        bool
	First, Last calendar.Day
}

// Of lists the names of an event that need a place. A bot's events are in no report, so they take none.
func Of(e *event.Event) (keys []Key) {
	if e.Agent.IsBot {
		return nil
	}
	if e.Name != "" && e.Name != Other {
		keys = append(keys, Key{Event, e.Name})
	}
	if e.Props != "" {
		for _, name := range slices.Sorted(maps.Keys(e.Props.Map())) {
			keys = append(keys, Key{Property, name})
		}
	}
	return keys
}

// List is one site's names. The zero List is empty.
type List struct {
	entries map[Key]Entry
	counts  map[class]int
}

type class struct {
	kind Kind
	kept bool
}

// Set adds or replaces an entry.
func (l *List) Set(key Key, entry Entry) {
	if l.entries == nil {
		l.entries, l.counts = map[Key]Entry{}, map[class]int{}
	}
	if old, known := l.entries[key]; known {
		l.counts[class{key.Kind, old.Kept}]--
	}
	l.entries[key] = entry
	l.counts[class{key.Kind, entry.Kept}]++
}

// Len returns how many entries there are.
func (l *List) Len() int { return len(l.entries) }

// Get returns a name's entry, if it has one.
func (l *List) Get(key Key) (Entry, bool) {
	entry, known := l.entries[key]
	return entry, known
}

// Names returns those of a kind that are kept, or that were left out, in order.
func (l *List) Names(kind Kind, kept bool) []string {
	names := []string{}
	for key, entry := range l.entries {
		if key.Kind == kind && entry.Kept == kept {
			names = append(names, key.Name)
		}
	}
	slices.Sort(names)
	return names
}

// Use returns the entry that a name should have once an event of that day has used it, and whether that is a change.
// A full list changes only by its entries' days, so the changes are few however many names are sent.
func (l *List) Use(key Key, day, today calendar.Day) (next Entry, changed bool) {
	old, known := l.entries[key]
	switch {
	case old.Kept:
		next = Entry{true, min(old.First, day), max(old.Last, day)}
	case l.counts[class{key.Kind, true}] < MaxKept:
		next = Entry{true, day, day}
	case known || l.counts[class{key.Kind, false}] < MaxLeftOut:
		next = Entry{false, today, today}
	}
	return next, next != old
}

// LeaveOut takes from e the names that have no place.
func LeaveOut(e *event.Event, unplaced []Key) {
	props := e.Props.Map()
	for _, key := range unplaced {
		if key.Kind == Event {
			e.Name = Other
		} else {
			delete(props, key.Name)
		}
	}
	e.Props = event.PropsOf(props)
}
