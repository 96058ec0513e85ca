package tally

import (
	"maps"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/classify/content"
)

// ScopeDay is one day of one scope.
type ScopeDay struct {
	Scope ScopeID
	Day   calendar.Day
}

// DayChange is what a ledger adds to a ScopeDay.
type DayChange struct {
	content.Actions
	Reach   content.Reach
	Engaged map[int]int64 // readings by seconds
}

// Return stands for the visitors of a day who were last counted in that scope on Previous.
type Return struct {
	ScopeDay
	Previous calendar.Day
}

// ArrivalDay stands for the sessions that arrived in one way on one day.
type ArrivalDay struct {
	ScopeDay
	arrival.Arrival
}

// Ledger is a sum of visitors' shares of the rollups.
type Ledger struct {
	Days     map[ScopeDay]*DayChange
	Returns  map[Return]content.Reach
	Arrivals map[ArrivalDay]int64
	Labels   map[LabelDay]int64

	site    ScopeID
	horizon calendar.Day
}

// NewLedger returns an empty ledger for the site with that scope. It leaves days
// before horizon alone, and returns to them too.
func NewLedger(site ScopeID, horizon calendar.Day) *Ledger {
	return &Ledger{
		Days: map[ScopeDay]*DayChange{}, Returns: map[Return]content.Reach{}, Arrivals: map[ArrivalDay]int64{},
		Labels: map[LabelDay]int64{}, site: site, horizon: horizon,
	}
}

// lastDays holds, for each depth, the latest day on which a visitor reached it.
type lastDays [len(content.Depths)]calendar.Day

func (last lastDays) with(p *SessionPage) lastDays {
	for level, depth := range content.Depths {
		if p.Depth >= depth {
			last[level] = p.Day
		}
	}
	return last
}

// Replace takes out one visitor's share as it was, and puts it in as it is. Each is all of that visitor's rows, sorted and
// linked. The rows with which both start would cancel out, and are most of a returning visitor's, so they are passed over.
func (l *Ledger) Replace(before, after []SessionPage) {
	same := 0
	for same < min(len(before), len(after)) && before[same].Equal(&after[same]) {
		same++
	}
	l.addFrom(same, before, -1)
	l.addFrom(same, after, +1)
}

// addFrom adds sign (1 or -1) times the share of the rows from first on.
func (l *Ledger) addFrom(first int, pages []SessionPage, sign int64) {
	if first == len(pages) {
		return
	}
	last := map[ScopeID]lastDays{}
	for i := range pages {
		p := &pages[i]
		if p.Day < l.horizon {
			continue
		}
		for _, scope := range [...]ScopeID{p.Page, p.Type, l.site} {
			if i >= first {
				l.addToScope(ScopeDay{scope, p.Day}, p, last[scope], sign)
				l.addLabels(ScopeDay{scope, p.Day}, p, sign)
			}
			last[scope] = last[scope].with(p)
		}
		if p.Arrives && i >= first {
			l.Arrivals[ArrivalDay{ScopeDay{p.Page, p.Day}, p.Arrival()}] += sign
			l.Arrivals[ArrivalDay{ScopeDay{l.site, p.Day}, p.Arrival()}] += sign
		}
	}
}

func (l *Ledger) addToScope(key ScopeDay, p *SessionPage, last lastDays, sign int64) {
	day := l.Days[key]
	if day == nil {
		day = &DayChange{Engaged: map[int]int64{}}
		l.Days[key] = day
	}
	day.Add(p.Actions, sign)
	if p.EngagedSeconds != NoReading {
		day.Engaged[int(p.EngagedSeconds)] += sign
	}
	for level, depth := range content.Depths {
		if p.Depth < depth || last[level] == p.Day {
			continue
		}
		day.Reach[level] += sign
		if last[level] != 0 {
			returned := l.Returns[Return{key, last[level]}]
			returned[level] += sign
			l.Returns[Return{key, last[level]}] = returned
		}
	}
}

// Prune drops every entry that has cancelled out.
func (l *Ledger) Prune() {
	maps.DeleteFunc(l.Days, func(_ ScopeDay, day *DayChange) bool {
		maps.DeleteFunc(day.Engaged, func(_ int, readings int64) bool { return readings == 0 })
		return day.Actions == content.Actions{} && day.Reach == content.Reach{} && len(day.Engaged) == 0
	})
	maps.DeleteFunc(l.Returns, func(_ Return, reach content.Reach) bool { return reach == content.Reach{} })
	maps.DeleteFunc(l.Arrivals, func(_ ArrivalDay, sessions int64) bool { return sessions == 0 })
	maps.DeleteFunc(l.Labels, func(_ LabelDay, count int64) bool { return count == 0 })
}
