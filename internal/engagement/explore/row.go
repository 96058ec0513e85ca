package explore

import (
	"cmp"
	"net/http"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/event"
)

// Row is a view, an action, or a visitor's presence on a page in an hour in which they had neither there.
type Row struct {
	*event.Event
	Day     calendar.Day
	hour    string
	session *session
	flags   Flags

	// These are a view's.
	depth                  int16
	engagedMs              int64
	timed                  bool
	previousPath, nextPath string
}

// session is what the rows of one session share.
type session struct {
	number uint32
	// entry is its first pageview, or an empty event. first is that pageview, or else its first event.
	entry, first   *event.Event
	exitPath       string
	channel        arrival.Channel
	source, medium string
	loyalty        string
}

// Flags say what a row counts as. They are stored, so a new one goes last.
type Flags uint16

// The flags.
const (
	// IsVisit is on every row but that of a tracked link.
	IsVisit Flags = 1 << iota
	IsView
	IsAction
	IsRealRead
	IsFinish
	// IsBounce is on every row of a session that bounced.
	IsBounce
	// HasFollower says that the row also stands for later events that are neither views nor actions, on its
	// page and in its hour. Those add nothing to it, unless a condition leaves out the row and keeps them.
	HasFollower
	IsShare
	// IsConversion is stored with a form_submit. A scan gives it to the other rows that meet a goal.
	IsConversion
	IsCTAClick
	IsDownload
	IsOutboundClick
	// IsEntry is on a session's first pageview, and IsSharedEntry too if its channel is SHARE.
	IsEntry
	IsSharedEntry
)

func (r *Row) is(f Flags) bool { return r.flags&f != 0 }

// reading is a value of the dimension READ.
type reading string

const (
	finished reading = "finished"
	read     reading = "read"
	glanced  reading = "glanced"
)

// The time that a view needs to be finished is that of a fast skim.
const (
	wordsPerSecond                 = 10
	fewestSeconds, mostSeconds     = 5, 600
	secondsWithoutWords        int = 20
)

func (r *Row) status() int { return cmp.Or(int(r.Status), http.StatusOK) }

func (r *Row) seconds() int { return int(min(r.engagedMs/1000, content.MaxEngagedSeconds)) }

func (r *Row) reading() reading {
	// In words, so that nothing is rounded.
	spent, needed := r.seconds()*wordsPerSecond, secondsWithoutWords*wordsPerSecond
	if r.Words > 0 {
		needed = min(max(int(r.Words), fewestSeconds*wordsPerSecond), mostSeconds*wordsPerSecond)
	}
	switch {
	case r.status() >= http.StatusBadRequest:
		return glanced
	case r.depth >= 100 && spent >= needed:
		return finished
	case r.depth >= 50 && 2*spent >= needed:
		return read
	}
	return glanced
}

// Flags returns what r counts as, before any goal.
func (r *Row) Flags() Flags { return r.flags }

// StoredSeconds is a view's time plus one, and 0 if it has none.
func (r *Row) StoredSeconds() uint32 {
	if !r.timed {
		return 0
	}
	return uint32(r.seconds()) + 1
}

// StoredID is the start of the id of a share or a form_submit, which is never 0, and 0 for other rows.
func (r *Row) StoredID() uint32 {
	if !r.is(IsShare | IsConversion) {
		return 0
	}
	return idStart(r.ID)
}
