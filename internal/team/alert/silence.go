package alert

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/team/message"
)

const (
	// leastMissed is how many views the silent hours must usually have. A small site so takes longer to be called silent.
	leastMissed = 20
	week        = 7 * 24 * time.Hour
	// usualWeeks is how many earlier weeks give what is usual. Days would call each quiet weekend a fault.
	usualWeeks = 4
	hourLayout = "2006-01-02T15:04Z07:00"
)

// Silence is a stretch with no view where there are usually many.
type Silence struct {
	// Since is the end of the last hour that had a view. It names the incident.
	Since   time.Time
	Message *message.Message
}

// hour is the views of one.
type hour struct {
	start time.Time
	views int64
}

// Silence returns nil while views arrive, or while their absence could be chance.
func (w Watch) Silence(ctx context.Context) (silence *Silence, err error) {
	today := calendar.DayOf(w.Now, w.Site.Zone)
	// Nearly always the last hours settle it.
	hours, err := w.viewsByHour(ctx, calendar.Range{From: today - 1, To: today})
	if err != nil || len(hours) > 0 && w.Now.Sub(hours[len(hours)-1].start) < 2*time.Hour {
		return nil, err
	}
	hours, err = w.viewsByHour(ctx, calendar.Range{From: max(today-7*(usualWeeks+1), w.Reports.Horizon(w.Site)), To: today})
	if since, usual := missed(hours, w.Now); usual >= leastMissed {
		at := since.In(w.Site.Zone).Format("15:04 on 2 January")
		silence = &Silence{since.UTC(), w.message("No views are arriving", "no views since "+at,
			fmt.Sprintf("No view has been counted since %s. The same hours of a usual week have %s.", at, message.Count(usual)),
			"Check that the site is up, that its pages still have the tracker, and that Dogear can be reached from them.")}
	}
	return silence, err
}

// viewsByHour returns, in order, the hours that have any.
func (w Watch) viewsByHour(ctx context.Context, days calendar.Range) (hours []hour, err error) {
	answers, err := w.Reports.Explore(ctx, w.Site, explore.Selection{Range: days, Where: w.where()}, &report.Question{
		By: []explore.Name{"HOUR"}, Order: explore.ByKey, MinViews: 1,
		Paging: listing.Paging{First: listing.MaxFirst}, RowMetrics: []*explore.Metric{explore.MetricOf("VIEWS")},
	})
	if err != nil {
		return nil, err
	}
	for _, row := range answers[0].Rows {
		start, err := time.Parse(hourLayout, row.Keys[0])
		if err != nil {
			return nil, err
		}
		// A wrong clock can put a view ahead.
		if views, _ := row.Metrics["views"].(int64); !start.After(w.Now) {
			hours = append(hours, hour{start, views})
		}
	}
	slices.SortFunc(hours, func(a, b hour) int { return a.start.Compare(b.start) })
	return hours, nil
}

// missed returns when the views stopped, and the lower median of what the whole hours since then had in the weeks before.
func missed(hours []hour, now time.Time) (since time.Time, usual int64) {
	if len(hours) == 0 {
		return since, 0
	}
	since = hours[len(hours)-1].start.Add(time.Hour)
	length := now.Sub(since).Truncate(time.Hour)
	var weeks []int64
	for from := since.Add(-week); length <= week && len(weeks) < usualWeeks && !from.Before(hours[0].start); from = from.Add(-week) {
		var views int64
		for _, h := range hours {
			if !h.start.Before(from) && h.start.Before(from.Add(length)) {
				views += h.views
			}
		}
		weeks = append(weeks, views)
	}
	if len(weeks) == 0 {
		return since, 0
	}
	slices.Sort(weeks)
	return since, weeks[(len(weeks)-1)/2]
}
