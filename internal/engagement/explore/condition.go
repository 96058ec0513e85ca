package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dogear/dogear/internal/classify/scrub"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/fault"
)

// The limits of a question.
const (
	MaxDimensions = 3
	MaxConditions = 20
	// MaxValues is for one condition.
	MaxValues = 100
)

// Operator is how a condition compares. Its values are those of the GraphQL enum.
type Operator string

// The operators. Only Is and IsNot mind letter case.
const (
	Is          Operator = "IS"
	IsNot       Operator = "IS_NOT"
	Contains    Operator = "CONTAINS"
	NotContains Operator = "NOT_CONTAINS"
	StartsWith  Operator = "STARTS_WITH"
)

// Operators lists every Operator.
var Operators = []Operator{Is, IsNot, Contains, NotContains, StartsWith}

// Scope is what a condition keeps or leaves out. Its values are those of the GraphQL enum.
type Scope string

// The scopes.
const (
	EventScope   Scope = "EVENT"
	SessionScope Scope = "SESSION"
	VisitorScope Scope = "VISITOR"
)

// Scopes lists every Scope.
var Scopes = []Scope{EventScope, SessionScope, VisitorScope}

// Condition keeps the events that fit it, or all those of their sessions or visitors. A negative
// one keeps what its opposite does not. Its JSON is stored with saved segments.
type Condition struct {
	Dimension Name     `json:"dimension"`
	Property  *string  `json:"property,omitempty"`
	Op        Operator `json:"op"`
	Values    []string `json:"values"`
	Scope     Scope    `json:"scope"`
	// And is more that the same event must fit.
	And []Condition `json:"and,omitempty"`
	// Fence makes it as if the events that it leaves out were not there: the scopes of the other conditions do not see them.
	Fence bool `json:"-"`
}

// Tests returns the dimension whose values c compares.
func (c *Condition) Tests() *Dimension { return Find(c.name()) }

func (c *Condition) name() Name {
	if c.Dimension == Property && c.Property != nil {
		return PropertyNamed(*c.Property)
	}
	return c.Dimension
}

// ofOneValue reports whether c can be judged by one of an event's columns alone.
func (c *Condition) ofOneValue() bool { return c.Scope == EventScope && len(c.And) == 0 }

// OfPages reports whether c keeps or drops each page with all its events.
func (c *Condition) OfPages() bool { return c.ofOneValue() && c.Tests().Kind == OfPage }

// DropsWholeVisits reports whether c leaves out a session or a visitor for what is in it.
func (c *Condition) DropsWholeVisits() bool { return c.Scope != EventScope && c.Negative() }

// Negative reports whether c keeps what its opposite does not.
func (c *Condition) Negative() bool { return c.Op == IsNot || c.Op == NotContains }

// Fitter returns what reports whether any of an event's values fits any of c's, as if c were positive.
func (c *Condition) Fitter() func(values []string) bool {
	fits := func(value string) bool { return slices.Contains(c.Values, value) }
	if c.Op != Is && c.Op != IsNot {
		wanted, within := make([]string, len(c.Values)), strings.Contains
		for i, value := range c.Values {
			wanted[i] = strings.ToLower(value)
		}
		if c.Op == StartsWith {
			within = strings.HasPrefix
		}
		fits = func(value string) bool {
			value = strings.ToLower(value)
			return slices.ContainsFunc(wanted, func(part string) bool { return within(value, part) })
		}
	}
	return func(values []string) bool { return slices.ContainsFunc(values, fits) }
}

// flatten lists conditions and those under them.
func flatten(conditions []Condition) (all []Condition) {
	for _, c := range conditions {
		all = append(append(all, c), c.And...)
	}
	return all
}

// CheckConditions refuses a `where` that cannot be asked.
func CheckConditions(where []Condition) error { return checkConditions("where", where) }

func checkConditions(list string, where []Condition) error {
	if count := len(flatten(where)); count > MaxConditions {
		return fault.Invalid("%s: %d conditions is over the limit of %d", list, count, MaxConditions)
	}
	for i, c := range where {
		if err := c.check(fmt.Sprintf("%s[%d]", list, i)); err != nil {
			return err
		}
		for j, more := range c.And {
			field := fmt.Sprintf("%s[%d].and[%d]", list, i, j)
			if more.Scope != EventScope || len(more.And) > 0 {
				return fault.Invalid("%s: is about the same event, so it takes no `scope` or `and` of its own", field)
			}
			if err := more.check(field); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Condition) check(field string) error {
	switch {
	case Find(c.Dimension) == nil:
		return fault.Invalid("%s.dimension: there is no %.40q", field, c.Dimension)
	case c.Dimension != Property && c.Property != nil:
		return fault.Invalid("%s.property: %s takes none", field, c.Dimension)
	case c.Dimension == Property && invalidProperty(c.Property):
		return fault.Invalid("%s.%s", field, propertyAdvice)
	case !slices.Contains(Operators, c.Op):
		return fault.Invalid("%s.op: must be one of %v", field, Operators)
	case !slices.Contains(Scopes, c.Scope):
		return fault.Invalid("%s.scope: must be one of %v", field, Scopes)
	case len(c.Values) == 0 || len(c.Values) > MaxValues:
		return fault.Invalid("%s.values: must be from 1 to %d values", field, MaxValues)
	case slices.ContainsFunc(c.Values, invalidValue):
		return fault.Invalid("%s.values: each must be at most %d bytes of text, with no control characters", field, scrub.MaxPathBytes)
	}
	return nil
}

func invalidValue(value string) bool {
	return len(value) > scrub.MaxPathBytes || scrub.HasControl(value)
}

var propertyAdvice = fmt.Sprintf("property: PROPERTY needs the name of one, of 1 to %d bytes", event.MaxNameBytes)

func invalidProperty(name *string) bool {
	return name == nil || *name == "" || len(*name) > event.MaxNameBytes || scrub.HasControl(*name)
}

// WithProperty returns by, with Property standing for the one of that name.
func WithProperty(by []Name, property *string) ([]Name, error) {
	at := slices.Index(by, Property)
	switch {
	case at < 0 && property != nil:
		return nil, fault.Invalid("property: no dimension of `by` takes one")
	case at < 0:
		return by, nil
	case invalidProperty(property):
		return nil, fault.Invalid("%s", propertyAdvice)
	}
	return slices.Replace(slices.Clone(by), at, at+1, PropertyNamed(*property)), nil
}
