package explore

import (
	"slices"

	"github.com/dogear/dogear/internal/calendar"
)

// MaxVisitorDayEvents is how many of one visitor's events count on one day: the earliest.
const MaxVisitorDayEvents = 25_000

// MaxStretchEvents is how many events a stretch of that many days may have and still be folded as a whole.
// Each new event of a stretch can rewrite every day of it, so a long one is allowed fewer.
func MaxStretchEvents(days int) int {
	if days > 3 {
		return 2000
	}
	return MaxVisitorDayEvents
}

// Outline is what decides how far a change to one of a visitor's days reaches.
type Outline struct {
	// ViewDays are the days with a pageview, in order, and OldViewDays what they were at the last fold.
	ViewDays, OldViewDays []calendar.Day
	// SessionDays has the days of each session that has, or had, events on more than one.
	SessionDays [][]calendar.Day
}

// Due returns the days whose events have changed, and those whose loyalty has changed with them.
func (o *Outline) Due(changed []calendar.Day) []calendar.Day {
	due := slices.Clone(changed)
	for _, day := range o.ViewDays {
		if loyaltyOn(day, o.ViewDays) != loyaltyOn(day, o.OldViewDays) {
			due = append(due, day)
		}
	}
	return due
}

// Stretches returns what has to be folded for the days that are due, leaving out those before
// the horizon. A stretch is days that sessions tie together, in order, and is folded as a whole.
func (o *Outline) Stretches(due []calendar.Day, horizon calendar.Day) (stretches [][]calendar.Day) {
	var taken []calendar.Day
	for _, day := range due {
		if day >= horizon && !slices.Contains(taken, day) {
			stretch := slices.DeleteFunc(o.tiedTo(day), func(day calendar.Day) bool { return day < horizon })
			stretches, taken = append(stretches, stretch), append(taken, stretch...)
		}
	}
	return stretches
}

func (o *Outline) tiedTo(day calendar.Day) []calendar.Day {
	tied := []calendar.Day{day}
	for i := 0; i < len(tied); i++ {
		for _, days := range o.SessionDays {
			if !slices.Contains(days, tied[i]) {
				continue
			}
			for _, other := range days {
				if !slices.Contains(tied, other) {
					tied = append(tied, other)
				}
			}
		}
	}
	slices.Sort(tied)
	return tied
}
