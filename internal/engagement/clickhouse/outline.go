package clickhouse

import (
	"cmp"
	"context"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/explore"
)

// maxSessions is how many of a visitor's sessions on one day can tie it to another.
const maxSessions = 2000

// sessionKey tells one visitor's sessions apart. In SQL it is CRC32(session_id).
func sessionKey(sessionID string) uint32 { return crc32.ChecksumIEEE([]byte(sessionID)) }

// visitorDay is a row of visitor_days: enough of a day to tell, without its events, what a new event changes.
type visitorDay struct {
	day calendar.Day
	// hours has a bit for each UTC hour with an event, from the one in which the day starts.
	hours    uint32
	viewed   bool
	sessions []uint32
	// events and rows are those of its last fold. New events are added to the first, perhaps twice.
	events, rows int
}

var dayColumns = []column{
	{"version", "UInt64"}, {"site", "Int32"}, {"visitor", "UInt64"}, {"date", "Date"},
	{"hours", "UInt32"}, {"viewed", "Bool"}, {"sessions", "Array(UInt32)"}, {"events", "UInt16"}, {"row_count", "UInt16"},
}

func (d *visitorDay) write(rows *wire.Rows) {
	rows.Uint(4, uint64(d.hours))
	rows.Bool(d.viewed)
	rows.Len(len(d.sessions))
	for _, session := range d.sessions {
		rows.Uint(4, uint64(session))
	}
	rows.Uint(2, uint64(d.events))
	rows.Uint(2, uint64(d.rows))
}

func readSessions(r *wire.Reader) []uint32 {
	return wire.List(r, func() uint32 { return uint32(r.Uint(4)) })
}

// visitor is one who has new events.
type visitor struct {
	key uint64
	// days are in order. changed are those with new events, and oldViewDays those that had a pageview without them.
	days                 []visitorDay
	changed, oldViewDays []calendar.Day
}

func (v *visitor) on(day calendar.Day) *visitorDay {
	at, known := slices.BinarySearchFunc(v.days, day, func(d visitorDay, day calendar.Day) int { return cmp.Compare(d.day, day) })
	if !known {
		v.days = slices.Insert(v.days, at, visitorDay{day: day})
	}
	return &v.days[at]
}

func (v *visitor) add(more visitorDay) {
	d := v.on(more.day)
	d.hours, d.viewed, d.events, d.rows = d.hours|more.hours, d.viewed || more.viewed, d.events+more.events, d.rows+more.rows
	d.sessions = append(d.sessions, more.sessions...)
	slices.Sort(d.sessions)
	d.sessions = slices.Compact(d.sessions)
	d.sessions = d.sessions[:min(len(d.sessions), maxSessions)]
}

func (v *visitor) outline() *explore.Outline {
	outline, bySession := &explore.Outline{OldViewDays: v.oldViewDays}, map[uint32][]calendar.Day{}
	for _, d := range v.days {
		if d.viewed {
			outline.ViewDays = append(outline.ViewDays, d.day)
		}
		for i := 0; len(v.days) > 1 && i < len(d.sessions); i++ {
			bySession[d.sessions[i]] = append(bySession[d.sessions[i]], d.day)
		}
	}
	for _, days := range bySession {
		if len(days) > 1 {
			outline.SessionDays = append(outline.SessionDays, days)
		}
	}
	return outline
}

// readChanged returns a step's visitors in order, with what their new events say of their days.
func (f *folding) readChanged(ctx context.Context, step *db.FoldStep) ([]*visitor, error) {
	q, byKey, width := f.query(), map[uint64]*visitor{}, math.MaxUint64/uint64(step.Shares)
	first := uint64(step.Share) * (width + 1)
	err := q.sharded(ctx, `SELECT visitor, `+quarterOfEvent+` AS quarter, count(), max(type = 'pageview'),
			groupUniqArray(`+strconv.Itoa(maxSessions)+`)(CRC32(session_id))
		FROM $events WHERE `+and(
		q.ofSite(f.site.ID), q.between(calendar.Range{From: max(step.FromDay, f.firstDay), To: step.ToDay}.Bounds(f.site.Zone)),
		"visitor BETWEEN "+q.Uint(first)+" AND "+q.Uint(first+width), "inserted BETWEEN "+q.Time(step.Since)+" AND "+q.Time(step.Until), "NOT is_bot",
	)+` GROUP BY visitor, quarter`, func(r *wire.Reader) {
		key, quarter := r.Uint(8), r.Time()
		if byKey[key] == nil {
			byKey[key] = &visitor{key: key}
		}
		d := visitorDay{day: f.dayOf(quarter), events: int(r.Int()), viewed: r.Bool(), sessions: readSessions(r)}
		d.hours = 1 << max(hourOf(quarter)-f.firstHourOf(d.day), 0)
		byKey[key].add(d)
	})
	for _, v := range byKey {
		for _, d := range v.days {
			v.changed = append(v.changed, d.day)
		}
	}
	return slices.SortedFunc(maps.Values(byKey), func(a, b *visitor) int { return cmp.Compare(a.key, b.key) }), err
}

// addStored gives visitors, who are in order, the days that have been folded.
func (f *folding) addStored(ctx context.Context, visitors []*visitor) error {
	q, keys := f.query(), make([]uint64, len(visitors))
	for i, v := range visitors {
		keys[i] = v.key
	}
	return q.sharded(ctx, `SELECT visitor, version, date, hours, viewed, sessions, events, row_count FROM $visitor_days FINAL
		WHERE `+and(q.ofSite(f.site.ID), "visitor IN "+q.visitors(keys))+` ORDER BY visitor, date`, func(r *wire.Reader) {
		at, found := slices.BinarySearch(keys, r.Uint(8))
		f.latestVersion = max(f.latestVersion, r.Uint(8))
		d := visitorDay{
			day: r.Day(), hours: uint32(r.Uint(4)), viewed: r.Bool(), sessions: readSessions(r), events: int(r.Uint(2)), rows: int(r.Uint(2)),
		}
		if !found {
			return
		}
		if visitors[at].add(d); d.viewed {
			visitors[at].oldViewDays = append(visitors[at].oldViewDays, d.day)
		}
	})
}
