package editorial

import (
	"slices"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
)

const (
	// recentMinutes end with the minute under way.
	recentMinutes = 30
	// usualWeeks is how many of the same weekday make a usual one.
	usualWeeks = 4
)

// Minute is the views in one minute.
type Minute struct {
	Start time.Time
	Views int64
}

// Hour is one hour of today by the site's clock, which counts an hour that it repeats as one.
type Hour struct {
	Hour int
	// Views is nil until it has begun, and Usual with no earlier weekday.
	Views *int64
	Usual *float64
}

// Today is today's views against those of a usual such weekday.
type Today struct {
	Views int64
	// Usual is up to the same time of day. It is the median of Weeks days, and nil if that is 0.
	Usual *float64
	Weeks int
	Hours []Hour
}

// weekday is today, or the same day of an earlier week.
type weekday struct {
	start, sameTime, end time.Time
	hours                [24]int64
	soFar                int64
}

// Now counts the views of the last minutes and of today, and those that they are compared with.
type Now struct {
	Minutes []Minute
	clock   Clock
	// weekdays are today, and then those that are known whole.
	weekdays []weekday
	*surges
}

// NewNow returns a counter for a pass over its Days.
func NewNow(clock Clock) *Now {
	n := &Now{clock: clock, Minutes: make([]Minute, recentMinutes)}
	for i := range n.Minutes {
		n.Minutes[i].Start = clock.Now.Truncate(time.Minute).Add(time.Duration(i+1-recentMinutes) * time.Minute)
	}
	for back := 0; back <= 7*usualWeeks; back += 7 {
		if day := clock.today() - calendar.Day(back); back == 0 || day >= clock.FirstWholeDay {
			n.weekdays = append(n.weekdays, weekday{start: clock.startOf(day), sameTime: clock.sameTime(back), end: clock.startOf(day + 1)})
		}
	}
	n.surges = newSurges(clock, clock.Now.Sub(n.Minutes[0].Start))
	return n
}

// sameTime returns the present time of day, some days ago.
func (c Clock) sameTime(daysAgo int) time.Time {
	// In an hour that the clock repeats, AddDate may give the other one.
	if daysAgo == 0 {
		return c.Now
	}
	return c.Now.AddDate(0, 0, -daysAgo)
}

// Days reach back to the earliest weekday.
func (n *Now) Days() calendar.Range {
	return calendar.Range{From: n.clock.today() - 7*usualWeeks, To: n.clock.today()}
}

// Grain implements explore.ViewCounter.
func (n *Now) Grain() explore.ViewGrain {
	var cuts []time.Time
	for _, minute := range n.Minutes {
		cuts = append(cuts, minute.Start)
	}
	for _, w := range n.windows {
		cuts = append(cuts, w.start, justAfter(w.end))
	}
	for _, day := range n.weekdays {
		cuts = append(cuts, justAfter(day.sameTime), day.end)
		for at := day.start; at.Before(day.end); at = at.Add(calendar.Quarter) {
			if at.Equal(day.start) || at.In(n.clock.Now.Location()).Hour() != at.Add(-time.Minute).In(n.clock.Now.Location()).Hour() {
				cuts = append(cuts, at)
			}
		}
	}
	slices.SortFunc(cuts, time.Time.Compare)
	return explore.ViewGrain{Cuts: cuts, SourcesFrom: n.Minutes[0].Start}
}

// justAfter returns the first time that an event can have after at.
func justAfter(at time.Time) time.Time { return at.Truncate(time.Millisecond).Add(time.Millisecond) }

// Add implements explore.ViewCounter.
func (n *Now) Add(v *explore.View) (grown int) {
	if v.At.After(n.clock.Now) {
		return 0
	}
	if since := v.At.Sub(n.Minutes[0].Start); since >= 0 {
		n.Minutes[since/time.Minute].Views += v.Count
	}
	for i := range n.weekdays {
		if day := &n.weekdays[i]; within(v.At, day.start, day.end) {
			if day.hours[v.At.In(n.clock.Now.Location()).Hour()] += v.Count; !v.At.After(day.sameTime) {
				day.soFar += v.Count
			}
		}
	}
	return n.add(v)
}

// Today returns the views by hour.
func (n *Now) Today() *Today {
	usual := func(of func(*weekday) int64) *float64 {
		var values []float64
		for i := 1; i < len(n.weekdays); i++ {
			values = append(values, float64(of(&n.weekdays[i])))
		}
		return median(values)
	}
	today := &Today{Views: n.weekdays[0].soFar, Usual: usual(func(d *weekday) int64 { return d.soFar }), Weeks: len(n.weekdays) - 1}
	for i, views := range n.weekdays[0].hours {
		hour := Hour{Hour: i, Usual: usual(func(d *weekday) int64 { return d.hours[i] })}
		if i <= n.clock.Now.Hour() {
			hour.Views = &views
		}
		today.Hours = append(today.Hours, hour)
	}
	return today
}
