package history

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	lang "golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
)

// ga4Target is where some of a row's sums go.
type ga4Target struct {
	sums explore.SumSet
	add  func(*Row, explore.Total) error
	// by are the columns that add reads.
	by []Column
	// ofSession says that a session is in only one of its values.
	ofSession bool
}

// ga4Values has each dimension's names in reports and in the Data API. Pages come first, since only they can make a row bad.
var ga4Values = []struct {
	of    explore.Name
	names []string
	spell func(string) string
}{
	{explore.Page, []string{
		"Page path + query string", "Page path + query string and screen class", "pagePathPlusQueryString", "Page location",
		"Page path and screen class", "Page path",
	}, nil},
	{entryPage, []string{"Landing page + query string", "landingPagePlusQueryString", "Landing page"}, nil},
	{explore.Host, []string{"Hostname"}, nil},
	{explore.Channel, []string{
		"Session default channel group", "Session primary channel group (Default channel group)", "Session default channel grouping",
	}, ga4Channel},
	{explore.Campaign, []string{"Session campaign", "Session campaign name", "Session manual campaign name"}, ga4Campaign},
	{utmTerm, []string{"Session manual term"}, ga4Campaign},
	{utmContent, []string{"Session manual ad content"}, ga4Campaign},
	{content.Country, []string{"Country ID", "Country"}, func(name string) string { return cmp.Or(codes().countries[name], name) }},
	{content.Device, []string{"Device category"}, nil},
	{browser, []string{"Browser"}, nil},
	{system, []string{"Operating system"}, nil},
	{language, []string{"Language code", "Language"}, func(name string) string { return cmp.Or(codes().languages[name], name) }},
}

// These fit the squeezed names of dimensions that Dogear does not take, but that divide a table's rows all the same.
var (
	ga4OfSessions = regexp.MustCompile(`^(firstuser|region|(town/)?city|(sub)?continent|age$|gender|platform|stream|screenresolution|` +
		`device(brand|model)|browserversion|o(s|peratingsystem)(with)?version|new/)`)
	ga4OfEvents = regexp.MustCompile(`^(pagetitle|pagereferrer|contentgroup|(nth)?hour|link|file|searchterm)`)
)

var (
	// ga4OfEach add up over any rows, and ga4OfSession over those that no session is in two of.
	ga4OfEach    = explore.SetOf(explore.Views, explore.EngagedSeconds, explore.Conversions)
	ga4OfSession = explore.SetOf(explore.Sessions, explore.Bounces)
)

// ga4Targets returns at least one, and the columns of all the dimensions that it knows. Each takes the sums that add up over the others.
func ga4Targets(to *Sink, h Header, byHour bool) (targets []ga4Target, known []Column) {
	for _, v := range ga4Values {
		if column := h.Find(v.names...); column != NoColumn {
			ofSession := explore.Find(v.of).Kind == explore.OfSession
			targets = append(targets, ga4Target{by: []Column{column}, ofSession: ofSession, add: func(r *Row, total explore.Total) error {
				if total.Value = ga4Text(r.Text(column)); v.spell != nil && total.Value != explore.Other {
					total.Value = v.spell(total.Value)
				}
				return to.AddNamed(v.of, total)
			}})
		}
	}
	targets = append(append(targets, ga4Arrivals(to, h)...), ga4Events(to, h)...)
	// divisions counts all that divides a day's rows, and acrossSessions those that divide a session too.
	divisions, acrossSessions := len(targets), 0
	for _, target := range targets {
		acrossSessions += one(!target.ofSession)
		known = append(known, target.by...)
	}
	for column, name := range h {
		if ofEvents := ga4OfEvents.MatchString(squeeze(name)); ofEvents || ga4OfSessions.MatchString(squeeze(name)) {
			divisions, acrossSessions, known = divisions+1, acrossSessions+one(ofEvents), append(known, Column(column))
		}
	}
	if len(targets) == 0 {
		divisions++
		targets = []ga4Target{{ofSession: true, add: func(_ *Row, total explore.Total) error { return to.Add("", &total) }}}
	}
	for i := range targets {
		t := &targets[i]
		// Few sessions span two hours, so those of hours are taken to add up.
		if t.sums |= ga4OfEach; acrossSessions == one(!t.ofSession) {
			t.sums |= ga4OfSession
		}
		if divisions == 1 && !byHour {
			t.sums |= explore.SetOf(explore.Visitors)
		}
	}
	return targets, known
}

func one(is bool) int {
	if is {
		return 1
	}
	return 0
}

func ga4Arrivals(to *Sink, h Header) []ga4Target {
	both, place, way := h.Find("Session source / medium", "sessionSourceMedium", "Session source/medium"), h.Find("Session source"), h.Find("Session medium")
	var of []explore.Name
	if both != NoColumn || place != NoColumn {
		of = append(of, source)
	}
	if both != NoColumn || way != NoColumn {
		of = append(of, medium)
	}
	hasGroup := slices.ContainsFunc(h, func(name string) bool {
		return strings.HasPrefix(squeeze(name), "session") && strings.Contains(squeeze(name), "channelgroup")
	})
	if len(of) == 2 && !hasGroup {
		of = append(of, explore.Channel)
	} else if len(of) == 0 {
		return nil
	}
	return []ga4Target{{by: []Column{both, place, way}, ofSession: true, add: func(r *Row, total explore.Total) error {
		from, by := r.Text(place), r.Text(way)
		if both != NoColumn {
			from, by, _ = strings.Cut(r.Text(both), " / ")
		}
		visit := visitOf(ga4Text(from), ga4Text(by))
		if of[0] == medium { // with no source to tell it
			visit.UTMMedium = ga4Text(by)
		}
		return to.AddArrival(visit, total, of...)
	}}}
}

// ga4Types has the events that Google's tag sends by itself. Those with no type are no action.
var ga4Types = map[string]event.Type{
	"page_view": event.Pageview, "click": event.OutboundClick, "file_download": event.Download,
	"session_start": "", "first_visit": "", "user_engagement": "", "scroll": "",
}

func ga4Events(to *Sink, h Header) []ga4Target {
	name := h.Find("Event name")
	if name == NoColumn {
		return nil
	}
	return []ga4Target{{by: []Column{name}, sums: explore.SetOf(explore.Actions), add: func(r *Row, total explore.Total) error {
		switch is, automatic := ga4Types[r.Text(name)]; {
		case automatic && is == "":
			return nil
		case is != event.Pageview:
			return to.addAction(total, ga4Text(r.Text(name)), is, "")
		case total.Held&explore.SetOf(explore.Actions) != 0:
			total.Sums[explore.Views], total.Sums[explore.Actions] = total.Sums[explore.Actions], 0
			total.Held |= explore.SetOf(explore.Views)
		}
		return to.AddNamed(eventName, valued(total, string(event.Pageview)))
	}}}
}

var ga4Channels = map[string]arrival.Channel{
	"Direct": arrival.Direct, "Organic Search": arrival.Search, "Referral": arrival.Referral, "Organic Social": arrival.Referral,
	"Organic Video": arrival.Referral, "Organic Shopping": arrival.Referral, "AI Assistant": arrival.AIAssistant,
	"Unassigned": arrival.Campaign, "": arrival.Direct,
}

// ga4Channel takes any other group for one of tagged or paid links.
func ga4Channel(group string) string { return string(cmp.Or(ga4Channels[group], arrival.Campaign)) }

// ga4Campaign drops what Google puts in a tag's place, such as (organic).
func ga4Campaign(name string) string {
	if strings.HasPrefix(name, "(") && strings.HasSuffix(name, ")") {
		return ""
	}
	return name
}

// codes has those of countries and languages by their English names.
var codes = sync.OnceValue(func() (c struct{ countries, languages map[string]string }) {
	// These have been renamed since the library's tables were made.
	c.countries = map[string]string{"Türkiye": "TR", "North Macedonia": "MK", "Eswatini": "SZ", "Hong Kong": "HK", "Macao": "MO", "Palestine": "PS"}
	c.languages = map[string]string{}
	for first := 'a'; first <= 'z'; first++ {
		for second := 'a'; second <= 'z'; second++ {
			code := string([]rune{first, second})
			if country, err := lang.ParseRegion(code); err == nil && country.IsCountry() && country.Canonicalize() == country {
				c.countries[display.English.Regions().Name(country)] = country.String()
			}
			if tag, err := lang.Parse(code); err == nil && tag.String() == code {
				name := display.English.Languages().Name(tag)
				c.languages[name] = cmp.Or(c.languages[name], code)
			}
		}
	}
	delete(c.countries, "")
	delete(c.languages, "")
	return c
})
