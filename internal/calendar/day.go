// Package calendar owns a site's days: which day an instant falls on, ranges of
// days, and the horizon. Only this package applies time zones; Postgres never
// sees a zone's name, so it does not matter which names it knows.
package calendar

import (
	"errors"
	"sort"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/dogear/dogear/internal/fault"
)

const secondsPerDay = 24 * 60 * 60

// Day is a calendar date, counted from 1970-01-01.
type Day int32

// DayOf returns the date that a clock in zone shows at t.
func DayOf(t time.Time, zone *time.Location) Day {
	year, month, day := t.In(zone).Date()
	return Day(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// ParseDay reads a date written YYYY-MM-DD.
func ParseDay(text string) (Day, error) {
	t, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return 0, fault.Invalid("%.40q is not a date: write it as YYYY-MM-DD", text)
	}
	return DayOf(t, time.UTC), nil
}

// Start returns the first instant of d in zone. It searches by quarter hours
// because time.Date may answer with either side of a midnight that daylight
// saving skips or repeats, as in Santiago and Havana.
func (d Day) Start(zone *time.Location) time.Time {
	const step, widestOffset = Quarter, 15 * time.Hour
	earliest := d.midnightUTC().Add(-widestOffset)
	steps := sort.Search(int(2*widestOffset/step), func(i int) bool {
		return DayOf(earliest.Add(time.Duration(i)*step), zone) >= d
	})
	return earliest.Add(time.Duration(steps) * step)
}

func (d Day) String() string { return d.midnightUTC().Format(time.DateOnly) }

func (d Day) midnightUTC() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// DateValue lets pgx send a Day as a date.
func (d Day) DateValue() (pgtype.Date, error) {
	return pgtype.Date{Time: d.midnightUTC(), Valid: true}, nil
}

// ScanDate lets pgx read a date into a Day.
func (d *Day) ScanDate(date pgtype.Date) error {
	if !date.Valid {
		return errors.New("cannot scan NULL into a Day")
	}
	*d = DayOf(date.Time, time.UTC)
	return nil
}

// Quarter is a quarter of an hour. Every zone's offset is a multiple of it, so no quarter lies in two days.
const Quarter = 15 * time.Minute
