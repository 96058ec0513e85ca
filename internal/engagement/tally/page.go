// Package tally owns the arithmetic of the rollups, as pure functions. A day's
// events fold into SessionPages; a visitor's SessionPages sum into a Ledger. To
// bring the rollups up to date, a visitor's old SessionPages go into a ledger with
// a minus sign and the new ones with a plus, and what is left is the change.
package tally

import (
	"cmp"
	"slices"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/classify/content"
)

// ScopeID names what figures are kept for: a page, a content type or a whole site.
type ScopeID = int32

// NoReading is the EngagedSeconds of a SessionPage that has no engaged_time event.
const NoReading = -1

// NoVisit is the Depth of a SessionPage that holds only a tracked link. It lies below all of
// content.Depths, so the row adds a share and no visitor.
const NoVisit = -1

// SessionPage is what one visitor did on one page, in one session, on one day. It
// holds all that its share of the rollups depends on, so that the share can be
// taken out again whatever has become of the site's settings or the raw events.
type SessionPage struct {
	Day       calendar.Day
	SessionID string
	Page      ScopeID
	Type      ScopeID

	content.Actions
	Depth          int16
	EngagedSeconds int16
	FirstViewMs    int64 // 0 without a pageview
	ShareVisit     bool
	Country        string
	Device         string
	Targets        []Target

	// Entry is set on the row with the session's first pageview of the day. It is
	// judged by that day's events alone.
	Entry arrival.Arrival

	// Channel and Arrives depend on the session's other days; Link sets them.
	Channel arrival.Channel
	Arrives bool
	// Converts is whether any of the visitor's rows has a conversion. Link sets it too.
	Converts bool
}

// Equal reports whether two rows are the same in every field.
func (p *SessionPage) Equal(other *SessionPage) bool {
	return p.Day == other.Day && p.SessionID == other.SessionID && p.Page == other.Page && p.Type == other.Type &&
		p.Actions == other.Actions && p.Depth == other.Depth && p.EngagedSeconds == other.EngagedSeconds &&
		p.FirstViewMs == other.FirstViewMs && p.ShareVisit == other.ShareVisit &&
		p.Country == other.Country && p.Device == other.Device && slices.Equal(p.Targets, other.Targets) &&
		p.Entry == other.Entry && p.Channel == other.Channel && p.Arrives == other.Arrives && p.Converts == other.Converts
}

// Arrival returns how the session arrived, for the row on which Arrives is set.
func (p *SessionPage) Arrival() arrival.Arrival {
	if p.Channel != p.Entry.Channel {
		return arrival.Arrival{Channel: p.Channel}
	}
	return p.Entry
}

// Sort puts one visitor's rows in the order that Link and Ledger.Replace need.
func Sort(pages []SessionPage) {
	slices.SortFunc(pages, func(a, b SessionPage) int { return Compare(&a, &b) })
}

// Compare is the order of Sort. No two rows of one visitor have the same place in it.
func Compare(a, b *SessionPage) int {
	return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.SessionID, b.SessionID), cmp.Compare(a.Page, b.Page))
}

// Converts reports whether any of a visitor's rows has a conversion.
func Converts(pages []SessionPage) bool {
	return slices.ContainsFunc(pages, func(p SessionPage) bool { return p.Conversions > 0 })
}

// Link finds where each of one visitor's sessions arrived, and gives all of its
// rows that channel. pages is sorted. stored is what was last counted for the
// visitor: it shows which sessions arrived, or followed a share, on a day that has since expired.
func Link(pages, stored []SessionPage) {
	channels, firstShareVisit := expiredArrivals(stored), expiredShareVisits(stored)
	for i := range pages {
		p := &pages[i]
		visitDay, visited := firstShareVisit[p.SessionID]
		if p.ShareVisit && !visited {
			firstShareVisit[p.SessionID] = p.Day
		}
		p.Arrives = p.Entry.Channel != "" && channels[p.SessionID] == ""
		switch {
		case p.Arrives && visited && visitDay < p.Day:
			channels[p.SessionID] = arrival.Share
		case p.Arrives:
			channels[p.SessionID] = p.Entry.Channel
		}
	}
	converts := Converts(pages)
	for i := range pages {
		pages[i].Channel, pages[i].Converts = channels[pages[i].SessionID], converts
	}
}

// expiredArrivals returns the channel of each session that has one, but no longer a row that arrives.
func expiredArrivals(stored []SessionPage) map[string]arrival.Channel {
	channels := map[string]arrival.Channel{}
	for i := range stored {
		channels[stored[i].SessionID] = stored[i].Channel
	}
	for i := range stored {
		if stored[i].Arrives {
			delete(channels, stored[i].SessionID)
		}
	}
	return channels
}

// expiredShareVisits returns a day before all others for each session that arrived
// by an earlier day's share visit, but no longer has the row of that visit. stored is sorted.
func expiredShareVisits(stored []SessionPage) map[string]calendar.Day {
	expired, firstVisit := map[string]calendar.Day{}, map[string]calendar.Day{}
	for i := range stored {
		p := &stored[i]
		visitDay, visited := firstVisit[p.SessionID]
		if p.Arrives && p.Channel == arrival.Share && p.Entry.Channel != arrival.Share && (!visited || visitDay == p.Day) {
			expired[p.SessionID] = 0
		}
		if p.ShareVisit && !visited {
			firstVisit[p.SessionID] = p.Day
		}
	}
	return expired
}
