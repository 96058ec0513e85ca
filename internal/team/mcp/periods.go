package mcp

import (
	"errors"
	"fmt"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/team/brief"
)

// A model seldom knows the date, and never the site's time zone, so a range can have a name.
var periods = []struct {
	name string
	// unit is empty for a number of days, which end that many days ago.
	unit      brief.Period
	days, ago calendar.Day
}{
	{"today", "", 1, 0}, {"yesterday", "", 1, 1}, {"last_7_days", "", 7, 0}, {"last_30_days", "", 30, 0}, {"last_90_days", "", 90, 0},
	{"this_week", brief.Week, 0, 0}, {"last_week", brief.Week, 0, 1}, {"this_month", brief.Month, 0, 0}, {"last_month", brief.Month, 0, 1},
}

// daysOf returns the range that a tool's arguments give, and the one to compare it with.
func daysOf(arguments object, today calendar.Day) (days, before calendar.Range, err error) {
	name, named := arguments["period"]
	if from, to := arguments["from"], arguments["to"]; named == (from != nil) || named == (to != nil) {
		return days, before, errors.New("give either `period`, such as last_30_days, or both `from` and `to`")
	} else if !named {
		if days.From, err = calendar.ParseDay(fmt.Sprint(from)); err != nil {
			return days, before, fmt.Errorf("from: %w", err)
		}
		if days.To, err = calendar.ParseDay(fmt.Sprint(to)); err != nil {
			return days, before, fmt.Errorf("to: %w", err)
		}
	}
	for _, p := range periods {
		switch {
		case p.name != name:
		case p.unit == "":
			days = calendar.Range{From: today - p.ago - p.days + 1, To: today - p.ago}
		case p.ago == 0:
			days, before = calendar.Range{From: p.unit.Around(today).From, To: today}, p.unit.Before(today)
			before.To = min(before.To, before.From+today-days.From)
			return days, before, nil
		default:
			days = p.unit.Before(today)
			return days, p.unit.Before(days.From), nil
		}
	}
	return days, calendar.Range{From: days.From - calendar.Day(days.Days()), To: days.From - 1}, nil
}
