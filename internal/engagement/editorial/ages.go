package editorial

import (
	"cmp"
	"slices"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
)

const (
	// newDays is how long a post is new, and how much of its life is compared.
	newDays = 14
	newAge  = newDays * 24 * time.Hour
	// hourlyAge is the age up to which a post's curve has a point for each hour, and not for each day.
	hourlyAge = 72 * time.Hour
	// launchHours is how long after its date a post that gives no time of day may have come out.
	launchHours = 48
	// hoursKept has room for the latest launch, and for the hour under way.
	hoursKept = launchHours + newDays*24 + 1
)

// Gap is why a page cannot be compared by age. Its values are those of the GraphQL enum.
type Gap string

// The gaps.
const (
	Undated  Gap = "UNDATED"
	Future   Gap = "FUTURE"
	TooEarly Gap = "TOO_EARLY"
)

// life is a post whose every view since its publication is stored.
type life struct {
	post *Post
	// hours has the views and finishes in each hour from its publication, and in the end the sums up to each. It is nil with none.
	hours *[hoursKept]counts
	// launch is how many of those hours passed before it came out.
	launch int
}

type counts struct{ views, finishes uint32 }

func (l *life) start() time.Time { return l.post.Published.Add(time.Duration(l.launch) * time.Hour) }

// Ages counts each post's views by its age.
type Ages struct {
	clock Clock
	posts []*Post
	// lives has one for each of posts, which is nil if that has a Gap.
	lives []*life
}

// NewAges returns a counter for a pass over its Days.
func NewAges(clock Clock) *Ages { return &Ages{clock: clock} }

// Days are the retained ones.
func (a *Ages) Days() calendar.Range {
	return calendar.Range{From: a.clock.Horizon, To: a.clock.today()}
}

// Grain implements explore.ViewCounter.
func (a *Ages) Grain() explore.ViewGrain {
	return explore.ViewGrain{Cuts: []time.Time{justAfter(a.clock.Now)}, Hours: hoursKept}
}

// Start implements explore.ViewCounter.
func (a *Ages) Start(posts []*Post) {
	a.posts, a.lives = posts, make([]*life, len(posts))
	for i, post := range posts {
		if a.gapOf(post) == nil {
			a.lives[i] = &life{post: post}
		}
	}
}

func (a *Ages) gapOf(post *Post) *Gap {
	switch {
	case post == nil || post.Published.IsZero():
		return new(Undated)
	case post.Published.After(a.clock.Now):
		return new(Future)
	case post.Published.Before(a.clock.startOf(a.clock.FirstWholeDay)):
		return new(TooEarly)
	}
	return nil
}

// Add implements explore.ViewCounter.
func (a *Ages) Add(v *explore.View) (grown int) {
	if v.Post == explore.NoPost || a.lives[v.Post] == nil || v.At.After(a.clock.Now) {
		return 0
	}
	l := a.lives[v.Post]
	age := v.At.Sub(l.post.Published)
	if age < 0 || age >= hoursKept*time.Hour {
		return 0
	}
	if l.hours == nil {
		l.hours, grown = new([hoursKept]counts), hoursKept*8
	}
	hour := &l.hours[age/time.Hour]
	if hour.views += uint32(v.Count); v.Finished {
		hour.finishes += uint32(v.Count)
	}
	return grown
}

// lacksTime reports whether a post gives only its date. Generators write that as a midnight, in the site's zone or in UTC.
func (a *Ages) lacksTime(post *Post) bool {
	isMidnight := func(zone *time.Location) bool {
		return calendar.DayOf(post.Published, zone).Start(zone).Equal(post.Published)
	}
	return isMidnight(a.clock.Now.Location()) || isMidnight(time.UTC)
}

// NeedsLaunches reports whether some post's age has to be told from its views.
func (a *Ages) NeedsLaunches() bool {
	return slices.ContainsFunc(a.lives, func(l *life) bool { return l != nil && a.lacksTime(l.post) })
}

// Cohort ends the count. A post that gives only its date came out in the first hour in which it was viewed, which
// unfiltered tells: a counter of the same pass with no conditions, or a itself if it had none.
func (a *Ages) Cohort(unfiltered *Ages) *Cohort {
	launches := map[string]int{}
	for _, l := range unfiltered.lives {
		if l != nil && l.hours != nil && a.lacksTime(l.post) {
			launches[l.post.Address()] = max(0, slices.IndexFunc(l.hours[:launchHours], func(c counts) bool { return c.views > 0 }))
		}
	}
	c := &Cohort{ages: a}
	for _, l := range a.lives {
		if l == nil {
			continue
		}
		for i := 1; l.hours != nil && i < hoursKept; i++ {
			l.hours[i] = counts{l.hours[i].views + l.hours[i-1].views, l.hours[i].finishes + l.hours[i-1].finishes}
		}
		l.launch, c.newestFirst = launches[l.post.Address()], append(c.newestFirst, l)
	}
	slices.SortFunc(c.newestFirst, func(x, y *life) int {
		return cmp.Or(y.start().Compare(x.start()), cmp.Compare(x.post.Address(), y.post.Address()))
	})
	return c
}

// after returns the sums of a post's first whole hours.
func (l *life) after(hours int) counts {
	if l.hours == nil || l.launch+hours == 0 {
		return counts{}
	}
	return l.hours[l.launch+hours-1]
}
