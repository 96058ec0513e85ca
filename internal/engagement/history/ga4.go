package history

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/fault"
)

const addADate = "In Google Analytics open Explore, Free form, put Date under Rows beside the other dimension, and export that as CSV."

var ga4 = &Format{
	Name: "ga4", Product: "Google Analytics 4",
	Help: "A report or an exploration as CSV, in English and with a date in each row, or a ZIP of several.",
	Read: func(ctx context.Context, in *Input, to *Sink) error {
		export := &ga4Export{to: to}
		err := to.ReadEachCSV(ctx, in, func(f *File) Layout {
			export.file, export.start = f.Name, 0
			return Layout{
				Table: export.table, Comment: export.comment, SumRow: "Grand total",
				Expected: "Views, Sessions, Active users or Event count. Set the language of Google Analytics to English before you export.",
			}
		})
		switch {
		case err != nil || (export.dated && export.undated == ""):
			return err
		case export.dated:
			to.Remark("A table with no date column cannot be imported. %s", addADate)
			return nil
		case export.undated != "":
			return fault.Invalid("%s: the table has no date column, so its figures belong to no day. %s", export.undated, addADate)
		}
		return fault.Invalid("%q has no figure that Dogear keeps: add Views, Sessions or Active users", in.Name)
	},
}

type ga4Export struct {
	to   *Sink
	file string
	// start is the day from which the current table counts its Nth day, or 0.
	start calendar.Day
	// dated says that a table could be read, and undated names a file with one that has no date.
	dated   bool
	undated string
}

var ga4Start = regexp.MustCompile(`^(?:Start date: (\d{8})|(\d{8})-\d{8})$`)

func (e *ga4Export) comment(text string) {
	if parts := ga4Start.FindStringSubmatch(text); parts != nil {
		e.start, _ = compactDay(parts[1] + parts[2]) // the table then has no start
	}
}

func compactDay(text string) (calendar.Day, error) {
	date, err := time.Parse("20060102", text)
	if err != nil {
		return 0, err
	}
	return calendar.DayOf(date, time.UTC), nil
}

// ga4Sums has the names in reports, and then in the Data API. Bounces is read as the engaged sessions, which are the others.
var ga4Sums = map[explore.Sum][]string{
	explore.Visitors: {"Total users", "Active users", "Users"}, explore.Sessions: {"Sessions"}, explore.Bounces: {"Engaged sessions"},
	explore.Views: {"Views", "screenPageViews"}, explore.Actions: {"Event count"},
}

func (e *ga4Export) table(h Header) (func(*Row) error, error) {
	t := newGA4Table(h)
	day, err := e.findDay(h)
	switch {
	case len(t.sums) == 0 && t.keyEvents == NoColumn && day == nil:
		return nil, errNoHeader
	case err != nil:
		return nil, err
	case day == nil:
		e.undated = e.file
		return nil, Skip("in a table with no date column")
	}
	for _, figure := range t.columns() {
		if figure != NoColumn && h[figure+1:].Find(h[figure]) != NoColumn {
			return nil, fmt.Errorf("several columns are named %q: in the exploration, put no dimension under Columns", h[figure])
		}
	}
	targets, known := ga4Targets(e.to, h, day.byHour)
	var taken explore.SumSet
	for _, target := range targets {
		taken |= target.sums & t.held()
	}
	if taken == 0 {
		return nil, Skip("in a table with no figure that Dogear keeps")
	}
	if t.held()&explore.SetOf(explore.Visitors) != 0 && targets[0].sums&explore.SetOf(explore.Visitors) == 0 {
		e.to.Remark("Users were not taken from a table with hours or several dimensions, since one user can be in several of its rows.")
	}
	e.dated = true
	e.to.StartTable()
	unknown := watchUnknown(h, append(known, day.column), t.columns())
	return func(r *Row) (err error) {
		var total explore.Total
		if total.Day, err = day.read(r); err != nil {
			return err
		}
		// A chart's table has a row of zeros for each day before the property was made.
		if err := t.read(r, &total); err != nil || total.Sums == (explore.Total{}).Sums {
			return err
		}
		if taken&distinctSums != 0 {
			if err := unknown.check(r); err != nil {
				return err
			}
		}
		for _, target := range targets {
			some := total
			if some.Held &= target.sums; some.Held != 0 {
				if err := target.add(r, some); err != nil {
					return err
				}
			}
		}
		return nil
	}, nil
}

// ga4Day is where a table has its days.
type ga4Day struct {
	column Column
	read   func(*Row) (calendar.Day, error)
	byHour bool
}

// findDay returns nil for a table with no days.
func (e *ga4Export) findDay(h Header) (*ga4Day, error) {
	if date := h.Find("Date"); date != NoColumn {
		return &ga4Day{column: date, read: func(r *Row) (calendar.Day, error) { return r.Day(date) }}, nil
	}
	if hour := h.Find("Date + hour (YYYYMMDDHH)", "Date + hour", "dateHour"); hour != NoColumn {
		return &ga4Day{column: hour, byHour: true, read: func(r *Row) (calendar.Day, error) {
			if text := r.Text(hour); len(text) == len("2026013123") {
				if day, err := compactDay(text[:8]); err == nil {
					return day, nil
				}
			}
			return 0, fmt.Errorf("%s: must be a date and an hour, such as 2026013123", h[hour])
		}}, nil
	}
	nth, start := h.Find("Nth day"), e.start
	if nth == NoColumn {
		return nil, nil //nolint:nilnil // no days
	} else if start == 0 {
		return nil, errors.New(`Nth day counts from the line "# Start date:", which is missing above it`) //nolint:staticcheck // a column's name
	}
	return &ga4Day{column: nth, read: func(r *Row) (calendar.Day, error) {
		days, err := strconv.ParseUint(r.Text(nth), 10, 16)
		if err != nil {
			return 0, errors.New("the Nth day must be a whole number")
		}
		return start + calendar.Day(days), nil
	}}, nil
}

// ga4Table is where a table has its figures.
type ga4Table struct {
	sums      sumColumns
	keyEvents Column
	// seconds is the engagement time: a sum, or an average of the column per.
	seconds, per Column
}

func newGA4Table(h Header) *ga4Table {
	t := &ga4Table{
		sums: findSums(h, ga4Sums), keyEvents: h.Find("Key events", "Conversions"),
		seconds: h.Find("User engagement", "userEngagementDuration"), per: NoColumn,
	}
	if h.Find("Sessions") == NoColumn {
		t.sums = slices.DeleteFunc(t.sums, func(c sumColumn) bool { return c.sum == explore.Bounces })
	}
	for _, per := range []string{"Session", "Active user"} {
		if average, count := h.Find("Average engagement time per "+per), h.Find(per+"s"); t.seconds == NoColumn && count != NoColumn {
			t.seconds, t.per = average, count
		}
	}
	return t
}

func (t *ga4Table) columns() []Column {
	columns := []Column{t.keyEvents, t.seconds, t.per}
	for _, c := range t.sums {
		columns = append(columns, c.column)
	}
	return columns
}

func (t *ga4Table) held() (held explore.SumSet) {
	for _, c := range t.sums {
		held |= explore.SetOf(c.sum)
	}
	if t.keyEvents != NoColumn {
		held |= explore.SetOf(explore.Conversions)
	}
	if t.seconds != NoColumn {
		held |= explore.SetOf(explore.EngagedSeconds)
	}
	return held
}

func (t *ga4Table) read(r *Row, total *explore.Total) error {
	if err := t.sums.read(r, total); err != nil {
		return err
	}
	if total.Held&explore.SetOf(explore.Bounces) != 0 {
		total.Sums[explore.Bounces] = max(total.Sums[explore.Sessions]-total.Sums[explore.Bounces], 0)
	}
	if t.keyEvents != NoColumn {
		// Google's attribution can share one among several rows.
		count, err := r.Number(t.keyEvents)
		if err != nil {
			return err
		}
		total.Add(explore.Conversions, int64(math.Round(count)))
	}
	if t.seconds == NoColumn {
		return nil
	}
	seconds, err := r.Number(t.seconds)
	if err == nil && t.per != NoColumn {
		var count int64
		count, err = r.Count(t.per)
		seconds = min(seconds*float64(count), maxCount)
	}
	total.Add(explore.EngagedSeconds, int64(math.Round(seconds)))
	return err
}

// ga4Text gives "" for what Google did not know.
func ga4Text(text string) string {
	if text = strings.TrimSpace(text); text == "(not set)" || text == "(data not available)" {
		return ""
	}
	return text
}
