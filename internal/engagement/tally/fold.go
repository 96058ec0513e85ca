package tally

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/event"
)

// Moment orders events: by time, then by id.
type Moment struct {
	Ms int64
	ID event.ID
}

func (m Moment) before(other Moment) bool {
	return cmp.Or(cmp.Compare(m.Ms, other.Ms), m.ID.Compare(other.ID)) < 0
}

// Fold gathers human events, in any order, into SessionPages. Its memory grows
// with those, not with the events.
type Fold struct {
	sessions map[sessionKey]*sessionDay
	pages    map[pageKey]*pageDay
	paths    map[string]bool
	// Facts are what its pageviews say of their pages.
	Facts Facts
}

type sessionKey struct {
	visitorID, sessionID string
	day                  calendar.Day
}

type sessionDay struct {
	sessionKey
	pages                int
	viewed, shareVisited bool
	firstView            Moment
	entry                arrival.Pageview
	firstShareVisitMs    int64
}

type pageKey struct {
	session *sessionDay
	path    string
}

type pageDay struct {
	SessionPage
	first     Moment
	engagedMs int64
	targets   targetCounts
}

// NewFold returns an empty Fold.
func NewFold() *Fold {
	return &Fold{sessions: map[sessionKey]*sessionDay{}, pages: map[pageKey]*pageDay{}, paths: map[string]bool{}, Facts: Facts{}}
}

// Add counts e, which falls on day.
func (f *Fold) Add(day calendar.Day, e *event.Event) {
	at := Moment{e.At.UnixMilli(), e.ID}
	key := sessionKey{e.VisitorID, e.SessionID, day}
	session := f.sessions[key]
	if session == nil {
		session = &sessionDay{sessionKey: key}
		f.sessions[key] = session
	}
	page := f.pages[pageKey{session, e.Path}]
	isNew := page == nil
	if isNew {
		page = &pageDay{SessionPage: SessionPage{Day: day, SessionID: e.SessionID, Depth: NoVisit, EngagedSeconds: NoReading}}
		f.pages[pageKey{session, e.Path}], f.paths[e.Path] = page, true
		session.pages++
	}
	if isNew || at.before(page.first) {
		page.first, page.Country, page.Device = at, e.Country, string(e.Agent.Device)
	}

	if !e.IsTrackedLink() {
		page.Depth = max(page.Depth, 0)
	}
	page.targets.add(e)
	switch e.Type {
	case event.Pageview:
		f.addPageview(session, page, e, at)
	case event.ReadDepth:
		page.Depth = max(page.Depth, e.Depth)
	case event.EngagedTime:
		page.engagedMs += int64(e.EngagedMs)
		page.EngagedSeconds = int16(min(page.engagedMs/1000, content.MaxEngagedSeconds))
	case event.ShareVisit:
		page.ShareVisit = true
		if !session.shareVisited || at.Ms < session.firstShareVisitMs {
			session.shareVisited, session.firstShareVisitMs = true, at.Ms
		}
	case event.Share:
		page.Shares++
	case event.Download:
		page.Downloads++
	case event.CTAClick:
		page.CTAClicks++
	case event.OutboundClick:
		page.OutboundClicks++
	case event.FormSubmit:
		page.Conversions++
	}
}

func (f *Fold) addPageview(session *sessionDay, page *pageDay, e *event.Event, at Moment) {
	if page.Views++; page.Views == 1 || at.Ms < page.FirstViewMs {
		page.FirstViewMs = at.Ms
	}
	f.Facts.add(e, at)
	if !session.viewed || at.before(session.firstView) {
		session.viewed, session.firstView = true, at
		session.entry = e.Arrival()
	}
}

// Len returns how many SessionPages the fold holds.
func (f *Fold) Len() int { return len(f.pages) }

// Paths returns every path that had an event.
func (f *Fold) Paths() []string { return slices.Collect(maps.Keys(f.paths)) }

// Scopes are the scopes that one path counts towards, besides the site.
type Scopes struct {
	Page, Type ScopeID
}

// SessionPages returns each visitor's rows, not yet sorted or linked. scopes has
// an entry for each of Paths.
func (f *Fold) SessionPages(scopes map[string]Scopes, classifier *arrival.Classifier) map[string][]SessionPage {
	sizes := make(map[string]int, len(f.sessions))
	for _, session := range f.sessions {
		sizes[session.visitorID] += session.pages
	}
	byVisitor := make(map[string][]SessionPage, len(sizes))
	for visitorID, size := range sizes {
		byVisitor[visitorID] = make([]SessionPage, 0, size)
	}
	for key, page := range f.pages {
		row, session := page.SessionPage, key.session
		row.Page, row.Type, row.Targets = scopes[key.path].Page, scopes[key.path].Type, page.targets.sorted()
		if entry := session.entry; session.viewed && entry.Path == key.path {
			entry.Shared = entry.Shared || (session.shareVisited && session.firstShareVisitMs <= session.firstView.Ms)
			row.Entry = classifier.Classify(entry)
		}
		byVisitor[session.visitorID] = append(byVisitor[session.visitorID], row)
	}
	return byVisitor
}
