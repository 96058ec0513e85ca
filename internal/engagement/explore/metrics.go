package explore

import "slices"

// Metrics is the registry, in the order of menus. A new entry needs its field and its order in the schema.
var Metrics = []*Metric{
	count("visitors", "VISITORS", "Visitors", Visitors, "Distinct visitors."),
	count("sessions", "SESSIONS", "Sessions", Sessions, "Distinct sessions."),
	count("views", "VIEWS", "Views", Views, "Pageviews."),
	count("realReads", "REAL_READS", "Real reads", RealReads,
		"Views that reached half the page or more, and took the time to read that far."),
	rate("realReadRate", "REAL_READ_RATE", "Real read rate", RealReads, Views, "The part of the views that were real reads."),
	count("finishes", "FINISHES", "Finishes", Finishes, "Views that reached the end of the page, and took the time to read it."),
	rate("finishRate", "FINISH_RATE", "Finish rate", Finishes, Views, "The part of the views that were finished."),
	{
		Name: "medianEngagedSeconds", Order: "MEDIAN_ENGAGED_SECONDS", Label: "Median time", Unit: Seconds, Needs: SetOf(Times),
		Description: "The lower median of the views' times, over the views that have one.",
		value:       func(t *Table, group int) (float64, bool) { return t.times[group].median() },
	},
	{
		Name: "engagedSeconds", Order: "ENGAGED_SECONDS", Label: "Total time", Unit: Seconds, Needs: SetOf(EngagedSeconds),
		Description: "The sum of the views' times, each of which counts for at most 3,600 seconds.",
		value:       sumOf(EngagedSeconds),
	},
	rate("bounceRate", "BOUNCE_RATE", "Bounce rate", Bounces, Sessions,
		"The part of the sessions that, taken whole, had at most one pageview, no real read and no action."),
	count("actions", "ACTIONS", "Actions", Actions, "Events other than `pageview`, `read_depth`, `engaged_time` and `share_visit`."),
	count("shares", "SHARES", "Shares", Shares, "`share` events, with the team's tracked links."),
	count("ctaClicks", "CTA_CLICKS", "CTA clicks", CTAClicks, "`cta_click` events."),
	count("downloads", "DOWNLOADS", "Downloads", Downloads, "`download` events."),
	count("outboundClicks", "OUTBOUND_CLICKS", "Outbound clicks", OutboundClicks, "`outbound_click` events."),
	count("conversions", "CONVERSIONS", "Conversions", Conversions, "Events that meet a goal."),
	rate("conversionRate", "CONVERSION_RATE", "Conversion rate", Converters, Visitors, "The part of the visitors who had a conversion."),
	{
		Name: "value", Order: "VALUE", Label: "Value", Unit: Money, Needs: SetOf(Cents),
		Description: "The sum of the conversions' values, in the site's currency.",
		value:       func(t *Table, group int) (float64, bool) { return float64(t.sums[Cents][group]) / 100, true },
	},
}

// Order is a value of the GraphQL enum ExploreOrder.
type Order string

// ByKey is the one order that is no metric's.
const ByKey Order = "KEY"

// Unit is what a metric measures. Its values are those of the GraphQL enum.
type Unit string

// The units. Counts and seconds are whole numbers.
const (
	Count   Unit = "COUNT"
	Rate    Unit = "RATE"
	Seconds Unit = "SECONDS"
	Money   Unit = "MONEY"
)

// Metric is one figure of a row.
type Metric struct {
	// Name is its field in the API.
	Name               string
	Order              Order
	Label, Description string
	Unit               Unit
	Needs              SumSet
	value              func(t *Table, group int) (value float64, defined bool)
}

// TellsOfOthers reports whether m depends on events that a selection may have left out.
func (m *Metric) TellsOfOthers() bool { return m.Needs.has(Bounces) }

// MetricOf returns the metric that an order ranks by, or nil.
func MetricOf(order Order) *Metric {
	if i := slices.IndexFunc(Metrics, func(m *Metric) bool { return m.Order == order }); i >= 0 {
		return Metrics[i]
	}
	return nil
}

// Value returns m for a group of a table that has what m needs. It is undefined
// where it has no denominator, or where history never held it.
func (m *Metric) Value(t *Table, group int) (value float64, defined bool) {
	if !t.holds(group, m.Needs) {
		return 0, false
	}
	return m.value(t, group)
}

func sumOf(sum Sum) func(*Table, int) (float64, bool) {
	return func(t *Table, group int) (float64, bool) { return float64(t.sums[sum][group]), true }
}

func count(name string, order Order, label string, sum Sum, description string) *Metric {
	return &Metric{name, order, label, description, Count, SetOf(sum), sumOf(sum)}
}

func rate(name string, order Order, label string, part, whole Sum, description string) *Metric {
	return &Metric{name, order, label, description, Rate, SetOf(part, whole), func(t *Table, group int) (float64, bool) {
		of := t.sums[whole][group]
		// Before the horizon the part may be a sum of days, and the whole not.
		return float64(min(t.sums[part][group], of)) / float64(of), of > 0
	}}
}
