package explore

import (
	"iter"
	"strconv"
)

// Sum is something that a scan adds up for each group. Metrics are made of sums, and day totals keep them all.
type Sum int

// The sums.
const (
	Visitors Sum = iota
	Sessions
	Views
	Actions
	RealReads
	Finishes
	Shares
	CTAClicks
	Downloads
	OutboundClicks
	Conversions
	Converters
	Bounces
	EngagedSeconds
	// Cents is the value of the conversions.
	Cents
	// Times is no number, but the histogram of the views' times.
	Times
)

// sums has each one's column in day totals, and how it is counted.
var sums = [...]struct {
	name string
	// of is the one flag of the rows that count.
	of Flags
	// per counts each session or visitor with such a row once. Without it, each row counts.
	per Scope
}{
	Visitors:       {"visitors", IsVisit, VisitorScope},
	Sessions:       {"sessions", IsVisit, SessionScope},
	Views:          {name: "views", of: IsView},
	Actions:        {name: "actions", of: IsAction},
	RealReads:      {name: "real_reads", of: IsRealRead},
	Finishes:       {name: "finishes", of: IsFinish},
	Shares:         {name: "shares", of: IsShare},
	CTAClicks:      {name: "cta_clicks", of: IsCTAClick},
	Downloads:      {name: "downloads", of: IsDownload},
	OutboundClicks: {name: "outbound_clicks", of: IsOutboundClick},
	Conversions:    {name: "conversions", of: IsConversion},
	Converters:     {"converters", IsConversion, VisitorScope},
	Bounces:        {"bounces", IsBounce, SessionScope},
	EngagedSeconds: {name: "engaged_seconds"},
	Cents:          {name: "cents"},
	Times:          {name: "times"},
}

// Counts says which rows s counts, and whether each of them or, with a scope, each of their sessions or visitors.
// It gives no flag for the sums that are no counts.
func (s Sum) Counts() (of Flags, per Scope) { return sums[s].of, sums[s].per }

// SumSet is some of the sums.
type SumSet uint32

// AllSums has every sum.
const AllSums SumSet = 1<<len(sums) - 1

// SetOf returns the set of those sums.
func SetOf(some ...Sum) (set SumSet) {
	for _, sum := range some {
		set |= 1 << sum
	}
	return set
}

func (s SumSet) has(sum Sum) bool { return s&(1<<sum) != 0 }

// All yields the sums of s, in order.
func (s SumSet) All() iter.Seq[Sum] {
	return func(yield func(Sum) bool) {
		for sum := range Times + 1 {
			if s.has(sum) && !yield(sum) {
				return
			}
		}
	}
}

// numbers yields the sums of s other than Times.
func (s SumSet) numbers() iter.Seq[Sum] { return (s &^ SetOf(Times)).All() }

// add counts rows, each in the group at its place in groups. values is the column of cents, if t needs it.
func (t *Table) add(rows *keptRows, groups []uint32, values *column) {
	rowFlags, seconds := rows.flags[:len(groups)], rows.seconds[:len(groups)]
	for sum := range t.needs.numbers() {
		switch counts := t.sums[sum]; {
		case sum == EngagedSeconds:
			for i, group := range groups {
				counts[group] += int64(max(seconds[i], 1) - 1)
			}
		case sum == Cents:
			for i, group := range groups {
				if rowFlags[i]&IsConversion != 0 {
					counts[group] += centsAt(values, rows.rows[i])
				}
			}
		case sums[sum].per == VisitorScope:
			addDistinct(counts, t.lastSeen[sum], groups, rows.visitors, rowFlags, sums[sum].of)
		case sums[sum].per == SessionScope:
			addDistinct(counts, t.lastSeen[sum], groups, rows.sessions, rowFlags, sums[sum].of)
		default:
			addRows(counts, groups, rowFlags, sums[sum].of)
		}
	}
	if t.needs.has(Times) {
		t.bytes += addTimes(t.times, groups, seconds)
	}
}

func centsAt(values *column, row uint32) int64 {
	value, _ := strconv.ParseInt(string(values.Label(values.Values[row])), 10, 64) // none is 0
	return value
}

func addRows(counts []int64, groups []uint32, rowFlags []Flags, of Flags) {
	for i, f := range rowFlags[:len(groups)] {
		counts[groups[i]] += int64(one(f&of != 0))
	}
}

// addDistinct needs only the last one that each group saw, since an owner's rows lie together.
func addDistinct(counts []int64, lastSeen, groups, owners []uint32, rowFlags []Flags, of Flags) {
	owners, rowFlags, lastSeen = owners[:len(groups)], rowFlags[:len(groups)], lastSeen[:len(counts)]
	for i, group := range groups {
		if rowFlags[i]&of != 0 {
			counts[group] += int64(one(lastSeen[group] != owners[i]))
			lastSeen[group] = owners[i]
		}
	}
}

// addTimes returns about how many bytes the groups grew by.
func addTimes(byGroup []times, groups []uint32, seconds []uint16) (grown int) {
	for i, stored := range seconds[:len(groups)] {
		if t := &byGroup[groups[i]]; stored > 0 && !t.add(stored-1) {
			grown += t.grow(stored - 1)
		}
	}
	return grown
}
