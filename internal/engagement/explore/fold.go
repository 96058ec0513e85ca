package explore

import (
	"cmp"
	"slices"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Folder turns one site's events into rows. It is not for concurrent use.
type Folder struct {
	zone       *time.Location
	classifier *arrival.Classifier
	// quarters has the day and hour of each quarter hour met, since every zone's offset is a whole number of those.
	quarters map[int64]quarter
}

type quarter struct {
	day  calendar.Day
	hour string
}

// NewFolder returns a folder that follows the site's current settings.
func NewFolder(s *site.Site) *Folder {
	return &Folder{s.Zone, s.Classifier(), map[int64]quarter{}}
}

func (f *Folder) quarterOf(at time.Time) quarter {
	key := at.Unix() / (15 * 60)
	q, known := f.quarters[key]
	if !known {
		q = quarter{calendar.DayOf(at, f.zone), at.In(f.zone).Format(hourLayout)}
		f.quarters[key] = q
	}
	return q
}

// openSession is a session during a fold. Its rows are known by their index plus one, so that 0 is none.
type openSession struct {
	session
	firstShareVisit            *event.Event
	firstView, lastView, views int
	// engaged is whether it has an action or a real read.
	engaged bool
}

type sessionPage struct {
	session *openSession
	path    string
}

// latestRows are those of one session on one page.
type latestRows struct{ view, any int }

// Fold returns the rows of one visitor, in order of time. events are all the human events of some of their
// sessions, and it sorts them. viewDays are the days, in order, on which the visitor had a pageview.
func (f *Folder) Fold(events []*event.Event, viewDays []calendar.Day) (rows []Row) {
	slices.SortFunc(events, func(a, b *event.Event) int { return cmp.Or(a.At.Compare(b.At), a.ID.Compare(b.ID)) })
	sessions, pages := map[string]*openSession{}, map[sessionPage]latestRows{}
	for _, e := range events {
		s := sessions[e.SessionID]
		if s == nil {
			s = &openSession{session: session{number: uint32(len(sessions)), entry: noEntry, first: e}}
			sessions[e.SessionID] = s
		}
		q, latest := f.quarterOf(e.At), pages[sessionPage{s, e.Path}]
		row := Row{Event: e, Day: q.day, hour: q.hour, session: &s.session, flags: flagsOf(e)}
		switch {
		case row.is(IsView):
			s.addView(rows, &row)
			latest.view = len(rows) + 1
		case row.is(IsAction):
			s.engaged = true
		default:
			s.addFollower(rows, latest.view, e)
			if latest.any > 0 && rows[latest.any-1].hour == q.hour && rows[latest.any-1].Host == e.Host {
				rows[latest.any-1].flags |= HasFollower
				continue
			}
		}
		if rows = append(rows, row); row.is(IsVisit) {
			pages[sessionPage{s, e.Path}] = latestRows{latest.view, len(rows)}
		}
	}
	judgeReadings(rows, sessions)
	for _, s := range sessions {
		f.describeEntry(s, rows, viewDays)
	}
	return rows
}

var noEntry = &event.Event{}

// typeFlags has the flags of each type that is not merely a visit and an action.
var typeFlags = map[event.Type]Flags{
	event.Pageview: IsVisit | IsView, event.ReadDepth: IsVisit, event.EngagedTime: IsVisit, event.ShareVisit: IsVisit,
	event.Share:         IsVisit | IsAction | IsShare,
	event.FormSubmit:    IsVisit | IsAction | IsConversion,
	event.CTAClick:      IsVisit | IsAction | IsCTAClick,
	event.Download:      IsVisit | IsAction | IsDownload,
	event.OutboundClick: IsVisit | IsAction | IsOutboundClick,
}

func flagsOf(e *event.Event) Flags {
	if e.IsTrackedLink() {
		return IsAction | IsShare
	}
	return cmp.Or(typeFlags[e.Type], IsVisit|IsAction)
}

// addView takes the row that is about to be added to rows.
func (s *openSession) addView(rows []Row, view *Row) {
	if s.lastView == 0 {
		s.entry, s.first, s.firstView = view.Event, view.Event, len(rows)+1
	} else {
		view.previousPath, rows[s.lastView-1].nextPath = s.exitPath, view.Path
	}
	s.exitPath, s.lastView, s.views = view.Path, len(rows)+1, s.views+1
}

// addFollower takes an event that is neither a view nor an action. view is the session's latest of that page.
func (s *openSession) addFollower(rows []Row, view int, e *event.Event) {
	switch {
	case e.Type == event.ShareVisit:
		s.firstShareVisit = cmp.Or(s.firstShareVisit, e)
	case view == 0:
	case e.Type == event.ReadDepth:
		rows[view-1].depth = max(rows[view-1].depth, e.Depth)
	case e.Type == event.EngagedTime:
		rows[view-1].engagedMs, rows[view-1].timed = rows[view-1].engagedMs+int64(e.EngagedMs), true
	}
}

// judgeReadings sets the flags that depend on a whole view or session.
func judgeReadings(rows []Row, sessions map[string]*openSession) {
	for i := range rows {
		if row := &rows[i]; row.is(IsView) && row.reading() != glanced {
			row.flags, sessions[row.SessionID].engaged = row.flags|IsRealRead, true
			if row.reading() == finished {
				row.flags |= IsFinish
			}
		}
	}
	for i := range rows {
		if s := sessions[rows[i].SessionID]; s.views <= 1 && !s.engaged {
			rows[i].flags |= IsBounce
		}
	}
}

func (f *Folder) describeEntry(s *openSession, rows []Row, viewDays []calendar.Day) {
	if s.views == 0 {
		return
	}
	view := s.entry.Arrival()
	view.Shared = view.Shared || (s.firstShareVisit != nil && !s.firstShareVisit.At.After(s.entry.At))
	s.channel = f.classifier.Classify(view).Channel
	s.source, s.medium = f.classifier.Origin(view)
	s.loyalty = loyaltyOn(f.quarterOf(s.entry.At).day, viewDays)
	if rows[s.firstView-1].flags |= IsEntry; s.channel == arrival.Share {
		rows[s.firstView-1].flags |= IsSharedEntry
	}
}

// loyaltyDays is how far back a session's loyalty looks.
const loyaltyDays = 30

func loyaltyOn(day calendar.Day, viewDays []calendar.Day) string {
	first, _ := slices.BinarySearch(viewDays, day-loyaltyDays)
	switch end, _ := slices.BinarySearch(viewDays, day); {
	case end == first:
		return "new"
	case end-first <= 3:
		return "returning"
	}
	return "loyal"
}
