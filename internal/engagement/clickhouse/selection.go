package clickhouse

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/explore"
)

// none is explore.NoValue, and joint explore.Joint.
const (
	none  = `'\0'`
	joint = `'\x1f'`
)

// has is the condition that a row has any of those flags.
func has(flags explore.Flags) string { return "bitAnd(flags, " + strconv.Itoa(int(flags)) + ") != 0" }

// selection turns one explore.Query into SQL. Names reach it only from the registry.
type selection struct {
	*query
	of *explore.Query
	// present are those events of the rows that the fences leave.
	present mask
	// subqueries are named once, since a server limits the length of a statement.
	subqueries []string
}

// rangeRows names the rows of a selection's range, each with all its goals and whether it converts.
const rangeRows = "range_rows"

// each runs a query that may use the selection's names, as shardedUntil does.
func (s *selection) each(ctx context.Context, sql string, row func(*wire.Reader) error) error {
	return s.shardedUntil(ctx, "WITH "+strings.Join(s.subqueries, ", ")+" "+sql, row)
}

// named returns the name of a subquery.
func (s *selection) named(sql string) string {
	name := "owners_" + strconv.Itoa(len(s.subqueries))
	s.subqueries = append(s.subqueries, name+" AS ("+sql+")")
	return name
}

// mask is two conditions: that a row's own event is among some, and that its followers are, if it has any.
type mask struct{ own, followers string }

func (m mask) and(other mask) mask {
	return mask{and(m.own, other.own), and(m.followers, other.followers)}
}

// any is the condition that some event of a row is.
func (m mask) any() string {
	if m.own == m.followers {
		return m.own
	}
	return or(m.own, and(has(explore.HasFollower), m.followers))
}

var everything = mask{"true", "true"}

func (c counter) selection(of *explore.Query) *selection {
	s := &selection{query: c.query(), of: of, present: everything}
	where := and(s.ofSite(c.site.ID), s.onDays(of.Range), "flags != 0")
	if !of.Until.IsZero() {
		where = and(where, or("date < "+s.Day(of.Range.To), "ms <= "+s.Int(of.Until.UnixMilli())))
	}
	s.subqueries = []string{rangeRows + " AS (" + s.withGoals() + " FROM $folded_rows FINAL WHERE " + where + ")"}
	s.present = s.passingAll(of.Where, true)
	return s
}

// withGoals starts a SELECT of every column, and of goals and converts.
func (s *selection) withGoals() string {
	names, counted := []string{"toString(GOAL)"}, []string{has(explore.IsConversion)}
	if s.of.Goal != nil {
		counted[0] = "GOAL = " + s.String(*s.of.Goal)
	}
	for i, goal := range s.of.Goals {
		met := "meets_" + strconv.Itoa(i)
		if names = append(names, "if(("+s.meets(explore.IsView|explore.IsAction, goal.Where)+" AS "+met+"), "+s.String(goal.Name)+", "+none+")"); s.of.Goal == nil || *s.of.Goal == goal.Name {
			counted = append(counted, met)
		}
	}
	return "SELECT *, arrayDistinct(arrayFilter(goal -> goal != " + none + ", [" + strings.Join(names, ", ") + "])) AS goals, " + or(counted...) + " AS converts"
}

// meets is the condition that a row has one of those flags, and that its own event passes all of where. A tracked link meets none.
func (s *selection) meets(among explore.Flags, where []explore.Condition) string {
	conditions := []string{has(among), has(explore.IsVisit)}
	for i := range where {
		conditions = append(conditions, s.passing(&where[i]).own)
	}
	return and(conditions...)
}

// kept returns the events that the query's conditions keep.
func (s *selection) kept() mask { return s.present.and(s.passingAll(s.of.Where, false)) }

// passingAll applies the conditions that are fences, or those that are not.
func (s *selection) passingAll(where []explore.Condition, fences bool) mask {
	passing := everything
	for i := range where {
		if where[i].Fence == fences {
			passing = passing.and(s.passing(&where[i]))
		}
	}
	return passing
}

func (s *selection) passing(c *explore.Condition) mask {
	fit := s.fitting(c)
	for i := range c.And {
		fit = fit.and(s.passing(&c.And[i]))
	}
	if c.Scope != explore.EventScope {
		owner := ownerOf(c.Scope)
		whole := owner + " IN " + s.named("SELECT "+owner+" FROM "+rangeRows+" WHERE "+fit.and(s.present).any())
		fit = mask{whole, whole}
	}
	if c.Negative() {
		return mask{"NOT (" + fit.own + ")", "NOT (" + fit.followers + ")"}
	}
	return fit
}

// ownerOf tells apart visitors, or sessions. A visitor's key is a hash, so its sum with any small number is as good a one.
func ownerOf(scope explore.Scope) string {
	if scope == explore.SessionScope {
		return "(visitor + session)"
	}
	return "visitor"
}

// fitting returns the events that have a value which fits one of c's.
func (s *selection) fitting(c *explore.Condition) mask {
	d := c.Tests()
	var fit string
	if known, rest := s.of.Lookup(d); known != nil {
		fits, exceptions := c.Fitter(), []string{}
		usual := fits(rest)
		for stored, values := range known {
			if fits(values) != usual {
				exceptions = append(exceptions, stored)
			}
		}
		if fit = string(d.Stored().Name) + " IN " + s.Strings(exceptions); usual {
			fit = "NOT (" + fit + ")"
		}
	} else if d.Several() {
		fit = "arrayExists(one -> " + s.compare("one", c) + ", " + s.value(d) + ")"
	} else {
		fit = s.compare(s.value(d), c)
	}
	if d.OfEveryEvent() {
		return mask{fit, fit}
	}
	return mask{fit, "false"}
}

func (s *selection) compare(value string, c *explore.Condition) string {
	if c.Op == explore.Is || c.Op == explore.IsNot {
		return value + " IN " + s.Strings(c.Values)
	}
	var parts []string
	for _, part := range c.Values {
		parts = append(parts, regexp.QuoteMeta(strings.ToLower(part)))
	}
	pattern := "(?:" + strings.Join(parts, "|") + ")"
	if c.Op == explore.StartsWith {
		pattern = "^" + pattern
	}
	// ClickHouse lowers these two by their context, and Go does not.
	return and(value+" != "+none, "match(lowerUTF8(replaceAll(replaceAll("+value+", 'İ', 'i'), 'Σ', 'σ')), "+s.String(pattern)+")")
}

// value returns a row's value, which may be none. For a dimension with several, it returns an array of them.
func (s *selection) value(d *explore.Dimension) string {
	if known, rest := s.of.Lookup(d); known != nil {
		// The first keeps the arrays from being empty.
		from, to := []string{explore.NoValue}, []string{""}
		for stored, values := range known {
			if !slices.Equal(values, rest) {
				from, to = append(from, stored), append(to, strings.Join(values, explore.Joint))
			}
		}
		value := "transform(" + string(d.Stored().Name) + ", " + s.Strings(from) + ", " + s.Strings(to) + ", " + s.String(strings.Join(rest, explore.Joint)) + ")"
		if d.Several() {
			return "splitByChar(" + joint + ", toString(" + value + "))"
		}
		return value
	}
	switch base, property, isVariant := d.Variant(); {
	case base.Name == explore.Property:
		name := s.String(property)
		return "if(JSONHas(PROPERTY, " + name + "), JSONExtractString(PROPERTY, " + name + "), " + none + ")"
	case base.Name == explore.Goal && isVariant:
		return "if(empty(goals), " + none + ", arrayStringConcat(arraySort(goals), " + joint + "))"
	case base.Name == explore.Goal:
		return "goals"
	}
	return string(d.Name)
}

// values is value as an array, which has none of them for a row that has none.
func (s *selection) values(d *explore.Dimension) string {
	if d.Several() {
		return s.value(d)
	}
	return "arrayFilter(one -> one != " + none + ", [toString(" + s.value(d) + ")])"
}
