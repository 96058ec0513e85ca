package brief

import (
	"time"

	"github.com/dogear/dogear/internal/calendar"
)

// Period is what a brief covers. Its values are those of the GraphQL enum.
type Period string

// The periods. A week starts on a Monday.
const (
	Week  Period = "WEEK"
	Month Period = "MONTH"
)

// Around returns the week or month that holds a day.
func (p Period) Around(day calendar.Day) calendar.Range {
	date := day.Start(time.UTC)
	if p == Week {
		monday := day - calendar.Day(date.Weekday()+6)%7
		return calendar.Range{From: monday, To: monday + 6}
	}
	first := date.AddDate(0, 0, 1-date.Day())
	return calendar.Range{From: calendar.DayOf(first, time.UTC), To: calendar.DayOf(first.AddDate(0, 1, -1), time.UTC)}
}

// Before returns the last week or month that was over when a day began.
func (p Period) Before(day calendar.Day) calendar.Range { return p.Around(p.Around(day).From - 1) }

func (p Period) noun() string {
	if p == Week {
		return "week"
	}
	return "month"
}

// name writes the days of a week or a month.
func (p Period) name(days calendar.Range) string {
	from, to := days.From.Start(time.UTC), days.To.Start(time.UTC)
	layout := "2"
	switch {
	case p == Month:
		return from.Format("January 2006")
	case from.Year() != to.Year():
		layout = "2 January 2006"
	case from.Month() != to.Month():
		layout = "2 January"
	}
	return from.Format(layout) + " to " + to.Format("2 January 2006")
}

func dayName(day calendar.Day) string { return day.Start(time.UTC).Format("2 January") }
