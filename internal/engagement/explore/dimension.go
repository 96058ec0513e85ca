// Package explore owns the one query model: the registry of dimensions and metrics, the fold
// from a visitor's events to rows, and the scan that answers any question from those rows.
// It is pure: a store keeps the rows, and hands them back.
package explore

import (
	"slices"
	"strings"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/daycolumn"
	"github.com/dogear/dogear/internal/engagement/event"
)

// Name is a value of the GraphQL enum Dimension.
type Name = content.Dimension

// The dimensions that code outside the registry has to name.
const (
	Page        Name = "PAGE"
	ContentType Name = "CONTENT_TYPE"
	Channel     Name = "CHANNEL"
	Source      Name = "SOURCE"
	Campaign    Name = "CAMPAIGN"
	Host        Name = "HOST"
	Goal        Name = "GOAL"
	// Property is asked for by PropertyNamed.
	Property Name = "PROPERTY"
	// Address is a page's host and path, end to end. The API does not offer it.
	Address Name = "ADDRESS"
)

// Kind says which events have a value of a dimension. Its values are those of the GraphQL enum.
type Kind string

// The kinds. Every event has a time, a page and a session.
const (
	OfTime    Kind = "TIME"
	OfPage    Kind = "PAGE"
	OfSession Kind = "SESSION"
	OfView    Kind = "VIEW"
	OfAction  Kind = "ACTION"
)

// none is the value of an event to which a dimension does not apply. What applies but is unknown is "".
const none = daycolumn.None

// Dimension is one way to group and filter events. It has either a value, or a dimension that it is from.
type Dimension struct {
	Name               Name
	Label, Description string
	Kind               Kind
	IsPath             bool
	// TellsOfOthers says that an event's value tells of other pages or days than its own.
	TellsOfOthers bool

	// value is stored with each row.
	value func(*Row) string
	// derive gives any number of values for a stored one, its own or that of the dimension from, when a
	// question is asked. It suits what can change after the event, as a page's type does.
	from   Name
	derive func(c *catalog, stored string) []string
	// several says that derive can give more than one.
	several bool

	// alsoViews gives pageviews a value of a dimension of actions.
	alsoViews bool
	// sequential compares the nth value in one range with the nth in another.
	sequential bool
	// expires keeps it out of the day totals.
	expires bool
}

// Find returns the dimension of that name, or nil.
func Find(name Name) *Dimension {
	base, variant, isVariant := strings.Cut(string(name), " ")
	for _, list := range [...][]*Dimension{Dimensions, unlisted} {
		if i := slices.IndexFunc(list, func(d *Dimension) bool { return d.Name == Name(base) }); i >= 0 && isVariant {
			return list[i].variant(variant)
		} else if i >= 0 {
			return list[i]
		}
	}
	return nil
}

// PropertyNamed returns the name of the dimension that has the values of one property.
func PropertyNamed(property string) Name { return Property + " " + Name(property) }

// together names the dimension whose one value is all of d's, joined.
func (d *Dimension) together() Name { return d.Name + " together" }

// Joint stands between values that are together. No text of an event holds it.
const Joint = "\x1f"

// variant returns what PropertyNamed or together has named.
func (d *Dimension) variant(suffix string) *Dimension {
	v := *d
	v.Name, v.from, v.value, v.several = d.Name+" "+Name(suffix), d.Stored().Name, nil, false
	v.derive = func(c *catalog, stored string) []string {
		if d.Name != Property {
			return []string{strings.Join(slices.Sorted(slices.Values(d.derive(c, stored))), Joint)}
		}
		if value, has := event.Props(stored).Map()[suffix]; has {
			return []string{value}
		}
		return nil
	}
	return &v
}

// Stored returns the dimension whose column gives d.
func (d *Dimension) Stored() *Dimension {
	if d.from != "" {
		return Find(d.from)
	}
	return d
}

func (d *Dimension) field() daycolumn.Field {
	return daycolumn.Field{Name: string(d.Stored().Name), PerRun: d.Stored().Kind == OfSession}
}

// OfEveryEvent reports whether the events that are neither views nor actions have a value too.
func (d *Dimension) OfEveryEvent() bool { return d.Kind != OfView && d.Kind != OfAction }

// StoredValue returns what d's column holds for a row.
func (d *Dimension) StoredValue(r *Row) string {
	if d.OfEveryEvent() || (r.is(IsView) && (d.Kind == OfView || d.alsoViews)) || (r.is(IsAction) && d.Kind == OfAction) {
		return d.value(r)
	}
	return none
}

// values returns the values that a stored one stands for.
func (d *Dimension) values(c *catalog, stored string) []string {
	switch {
	case stored == none:
		return nil
	case d.derive != nil:
		return d.derive(c, stored)
	}
	return []string{stored}
}

// InHistory reports whether d can be used on days before the horizon.
func (d *Dimension) InHistory() bool { return d.Kind != OfView && !d.expires }

const hourLayout = "2006-01-02T15:00-07:00"

// periods returns every value that a dimension of time has in a range, the earliest first.
func (d *Dimension) periods(s *catalog, days calendar.Range) (periods []string) {
	seen := map[string]bool{}
	add := func(stored string) {
		if value := d.values(s, stored)[0]; !seen[value] {
			seen[value], periods = true, append(periods, value)
		}
	}
	if d.InHistory() {
		for day := days.From; day <= days.To; day++ {
			add(day.String())
		}
		return periods
	}
	for at, end := days.Bounds(s.Zone); at.Before(end); at = at.Add(calendar.Quarter) {
		add(at.In(s.Zone).Format(hourLayout))
	}
	return periods
}
