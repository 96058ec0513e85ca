package editorial

import (
	"math"
	"slices"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
)

const (
	// fadingWeeks is the length of each of the two periods.
	fadingWeeks = 4
	// fewViewsBefore is the least that a post must have had to lose.
	fewViewsBefore = 50
)

// FadingRetentionDays is the shortest retention that holds both periods and today.
const FadingRetentionDays = 2*fadingWeeks*7 + 1

// Weeks are views by week over both periods, the earliest first.
type Weeks [2 * fadingWeeks]int64

// ViewsBefore sums the earlier period.
func (w *Weeks) ViewsBefore() int64 { return sum(w[:fadingWeeks]) }

// Views sums the later one.
func (w *Weeks) Views() int64 { return sum(w[fadingWeeks:]) }

// WeeklyViews returns each.
func (w *Weeks) WeeklyViews() []int64 { return w[:] }

// Lost is the fall from one period to the next.
func (w *Weeks) Lost() int64 { return w.ViewsBefore() - w.Views() }

// fell reports whether the fall is a fifth or more, and more than chance: two standard deviations of steady traffic.
func (w *Weeks) fell() bool {
	before := w.ViewsBefore()
	return before >= fewViewsBefore && 5*w.Lost() >= before && float64(w.Lost()) > 2*math.Sqrt(float64(before+w.Views()))
}

func sum(values []int64) (total int64) {
	for _, value := range values {
		total += value
	}
	return total
}

// FadingPost is an older post's views.
type FadingPost struct {
	Post *Post
	Weeks
}

// Fading counts each post's views by week. Today is left out, since it is not over.
type Fading struct {
	// Site has the views of every page.
	Site  Weeks
	clock Clock
	// starts has that of each week, and then the end of the last.
	starts []time.Time
	posts  []FadingPost
}

// NewFading returns a counter for a pass over its Days.
func NewFading(clock Clock) *Fading {
	f := &Fading{clock: clock}
	for day := f.Days().From; day <= clock.today(); day += 7 {
		f.starts = append(f.starts, clock.startOf(day))
	}
	return f
}

// Days are those of both periods.
func (f *Fading) Days() calendar.Range {
	return calendar.Range{From: f.clock.today() - 2*fadingWeeks*7, To: f.clock.today() - 1}
}

// ReadyOn returns the first day on which the site has both periods whole, or nil if that has come.
func (f *Fading) ReadyOn() *calendar.Day {
	if missing := f.clock.FirstWholeDay - f.Days().From; missing > 0 {
		return new(f.clock.today() + missing)
	}
	return nil
}

// Grain implements explore.ViewCounter.
func (f *Fading) Grain() explore.ViewGrain { return explore.ViewGrain{Cuts: f.starts} }

// Start implements explore.ViewCounter.
func (f *Fading) Start(posts []*Post) {
	f.posts = make([]FadingPost, len(posts))
	for i, post := range posts {
		f.posts[i].Post = post
	}
}

// Add implements explore.ViewCounter.
func (f *Fading) Add(v *explore.View) (grown int) {
	week := slices.IndexFunc(f.starts[1:], v.At.Before)
	if f.Site[week] += v.Count; v.Post != explore.NoPost {
		f.posts[v.Post].Weeks[week] += v.Count
	}
	return 0
}

// Posts returns those that fell, in no order. Every post falls after its launch, so one that was still new
// in the earlier period is left out.
func (f *Fading) Posts() (fallen []*FadingPost) {
	latest := f.clock.startOf(f.Days().From - newDays)
	for i := range f.posts {
		p := &f.posts[i]
		if published := p.Post.Published; f.ReadyOn() == nil && !published.IsZero() && published.Before(latest) && p.fell() {
			fallen = append(fallen, p)
		}
	}
	return fallen
}
