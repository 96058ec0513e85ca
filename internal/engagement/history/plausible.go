package history

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/foreign"
)

const plausibleHelp = "The ZIP from Site settings, Imports & Exports, Export to CSV. The export on the dashboard itself has too little."

var plausible = &Format{Name: "plausible", Product: "Plausible", Help: plausibleHelp, Read: readPlausible, routesByFragment: true}

func readPlausible(ctx context.Context, in *Input, to *Sink) error {
	export := &plausibleExport{to: to, days: map[calendar.Day]explore.Total{}}
	err := to.ReadEachCSV(ctx, in, func(f *File) Layout {
		export.file = f.Name
		return Layout{Table: export.table, Expected: "the columns of one of Plausible's imported_*.csv files. " + plausibleHelp}
	})
	if err != nil || !export.hasEvents {
		return err
	}
	// Plausible lists every event but the pageview.
	to.endTables()
	for _, total := range export.days {
		total.Held &= explore.SetOf(explore.Visitors, explore.Views)
		if err := to.AddNamed(eventName, valued(total, string(event.Pageview))); err != nil {
			return err
		}
	}
	return nil
}

// plausibleTable is one kind of file. Its column tells it from the kinds after it, where the file has lost its name.
type plausibleTable struct {
	name, column string
	// add takes the sums of one row.
	add func(e *plausibleExport, h Header) func(*Row, explore.Total) error
}

var plausibleTables = []plausibleTable{
	{"imported_entry_pages", "entry_page", plausibleValues(entryPage, "entry_page")},
	{"imported_exit_pages", "exit_page", plausibleValues(exitPage, "exit_page")},
	{"imported_pages", "page", (*plausibleExport).pages},
	{"imported_sources", "source", (*plausibleExport).sources},
	{"imported_locations", "country", (*plausibleExport).locations},
	{"imported_devices", "device", plausibleValues(content.Device, "device")},
	{"imported_browsers", "browser", plausibleValues(browser, "browser")},
	{"imported_operating_systems", "operating_system", plausibleValues(system, "operating_system")},
	{"imported_custom_events", "name", (*plausibleExport).events},
	{"imported_visitors", "bounces", (*plausibleExport).site},
}

// plausibleSums leaves out visit_duration, which runs from a visit's first event to its last, and so is no time of reading.
var plausibleSums = map[explore.Sum][]string{
	explore.Visitors: {"visitors"}, explore.Sessions: {"visits", "entrances", "exits"}, explore.Views: {"pageviews"},
	explore.Bounces: {"bounces"}, explore.Actions: {"events"},
}

type plausibleExport struct {
	to *Sink
	// file is the name of the one being read.
	file string
	// days are the site's totals.
	days      map[calendar.Day]explore.Total
	hasEvents bool
}

func (e *plausibleExport) table(h Header) (func(*Row) error, error) {
	date := h.Find("date")
	at := slices.IndexFunc(plausibleTables, func(t plausibleTable) bool { return strings.Contains(e.file, t.name) })
	named := at >= 0
	if !named {
		at = slices.IndexFunc(plausibleTables, func(t plausibleTable) bool { return h.Find(t.column) != NoColumn })
	}
	sums := findSums(h, plausibleSums)
	if at < 0 || len(sums) == 0 || (date == NoColumn && !named) {
		return nil, errNoHeader
	}
	table := plausibleTables[at]
	for _, column := range []string{"date", table.column} {
		if h.Find(column) == NoColumn && column != "bounces" {
			return nil, fmt.Errorf("the header has no column %q", column)
		}
	}
	if table.name == "imported_pages" { // older ones count a page's exits, which are not its visits
		sums = findSums(h, map[explore.Sum][]string{explore.Visitors: {"visitors"}, explore.Sessions: {"visits"}, explore.Views: {"pageviews"}})
	}
	e.to.StartTable()
	add := table.add(e, h)
	return func(r *Row) (err error) {
		var total explore.Total
		if total.Day, err = r.Day(date); err != nil {
			return err
		}
		if err := sums.read(r, &total); err != nil {
			return err
		}
		return add(r, total)
	}, nil
}

func plausibleValues(of explore.Name, column string) func(*plausibleExport, Header) func(*Row, explore.Total) error {
	return func(e *plausibleExport, h Header) func(*Row, explore.Total) error {
		value := h.Find(column)
		return func(r *Row, total explore.Total) error { return e.to.AddNamed(of, valued(total, r.Text(value))) }
	}
}

func (e *plausibleExport) site(Header) func(*Row, explore.Total) error {
	return func(_ *Row, total explore.Total) error {
		err := e.to.Add("", &total)
		if err == nil {
			e.days[total.Day] = total
		}
		return err
	}
}

// pages leaves out hostname: Plausible puts a path's views on all hosts in one row, and names any one of them.
func (e *plausibleExport) pages(h Header) func(*Row, explore.Total) error {
	page, seconds := h.Find("page"), h.Find("total_time_on_page")
	return func(r *Row, total explore.Total) error {
		// Every row has 0 until the day on which the site began to measure it.
		if text := r.Text(seconds); text != "" && text != "0" && text != `\N` {
			count, err := r.Count(seconds)
			if err != nil {
				return err
			}
			total.Add(explore.EngagedSeconds, count)
		}
		return e.to.AddNamed(explore.Page, valued(total, r.Text(page)))
	}
}

func (e *plausibleExport) sources(h Header) func(*Row, explore.Total) error {
	place, from, utmSource, utmMedium, campaign := h.Find("source"), h.Find("referrer"), h.Find("utm_source"), h.Find("utm_medium"), h.Find("utm_campaign")
	of := []explore.Name{source, medium, explore.Channel}
	if from != NoColumn {
		of = append(of, referrer)
	}
	tags := findValues(h, map[explore.Name][]string{explore.Campaign: {"utm_campaign"}, utmTerm: {"utm_term"}, utmContent: {"utm_content"}})
	return func(r *Row, total explore.Total) error {
		visit := Visit{Referrer: r.Text(from), Place: r.Text(place), UTMSource: r.Text(utmSource), UTMMedium: r.Text(utmMedium)}
		if utmSource == NoColumn && from == NoColumn {
			visit = visitOf(visit.Place, visit.UTMMedium)
		}
		if visit.UTMCampaign = r.Text(campaign); visit.Place == "Direct / None" {
			visit.Place = ""
		}
		if err := e.to.AddArrival(visit, total, of...); err != nil {
			return err
		}
		return tags.add(e.to, r, total)
	}
}

func (e *plausibleExport) locations(h Header) func(*Row, explore.Total) error {
	places := findValues(h, map[explore.Name][]string{content.Country: {"country"}, region: {"region"}})
	return func(r *Row, total explore.Total) error { return places.add(e.to, r, total) }
}

func (e *plausibleExport) events(h Header) func(*Row, explore.Total) error {
	name, link := h.Find("name"), h.Find("link_url")
	e.hasEvents = true
	return func(r *Row, total explore.Total) error {
		if foreign.IsPlausibleReading(r.Text(name)) {
			return Skip("of events that are no action")
		}
		return e.to.addAction(total, r.Text(name), foreign.PlausibleActions[r.Text(name)], r.Text(link))
	}
}
