package history

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/classify/useragent"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/foreign"
)

const goatCounterHelp = "From Settings, Import/Export: the CSV export if the site collects individual pageviews, or else the JSON export's ZIP."

var goatCounter = &Format{Name: "goatcounter", Product: "GoatCounter", Help: goatCounterHelp, Read: readGoatCounter}

func readGoatCounter(ctx context.Context, in *Input, to *Sink) error {
	if slices.ContainsFunc(in.Files, func(f *File) bool { return strings.HasSuffix(f.Name, ".jsonl") }) {
		return readGoatCounterStats(ctx, in, to)
	}
	hits := &goatCounterHits{eventSink: to.newEventSink(measures{plainSums, plainDimensions})}
	hits.complete = placeActions
	defer hits.close()
	err := to.ReadEachCSV(ctx, in, func(*File) Layout {
		hits.places = rowPlaces{}
		return Layout{Table: hits.table, Expected: "the columns of GoatCounter's export, such as 2Path and Date. " + goatCounterHelp}
	})
	if err != nil {
		return err
	}
	return hits.finish(ctx)
}

// goatCounterHits reads the CSV export, which has a row for each pageview and event.
type goatCounterHits struct {
	*eventSink
	places rowPlaces
}

// rowPlaces numbers the rows of one file that share a key. Those stand close together, so it remembers only the latest keys.
type rowPlaces struct{ latest, earlier map[event.ID]uint32 }

func (p *rowPlaces) next(key event.ID) uint32 {
	place := max(p.latest[key], p.earlier[key]) + 1
	if p.latest == nil || len(p.latest) == 100_000 {
		p.earlier, p.latest = p.latest, map[event.ID]uint32{}
	}
	p.latest[key] = place
	return place
}

func (g *goatCounterHits) table(h Header) (func(*Row) error, error) {
	// The first column's name starts with the version of the format.
	path := Column(slices.IndexFunc(h, func(name string) bool { return strings.TrimLeft(squeeze(name), "0123456789,") == "path" }))
	date, session, isEvent, bot := h.Find("Date"), h.Find("Session"), h.Find("Event"), h.Find("Bot")
	if path == NoColumn || date == NoColumn {
		return nil, errNoHeader
	}
	version := strings.TrimRight(squeeze(h[path]), ",path")
	if !slices.Contains([]string{"", "1", "2"}, version) {
		return nil, fmt.Errorf("the export is of version %s, and Dogear knows 1 and 2", version)
	} else if session == NoColumn || isEvent == NoColumn {
		return nil, errors.New("the columns Session and Event are both needed")
	}
	title, ref, scheme, size, location := h.Find("Title"), h.Find("Referrer"), h.Find("Referrer scheme"), h.Find("Screen size"), h.Find("Location")
	browserName, systemName := h.Find("Browser"), h.Find("System")
	return func(r *Row) error {
		at, err := g.instant(r, date)
		if err != nil {
			return err
		}
		fields, err := g.fieldsOf(r.Text(path), r.Text(isEvent), r.Text(title))
		if err != nil {
			return err
		} else if kind := r.Text(bot); kind != "" && kind != "0" {
			return Skip("of a bot")
		}
		// A row has no id, and a time in whole seconds. Its place in its session's second
		// keeps the rows' order, and is the same in every export that has it.
		second := event.NewID("goatcounter", at.UTC().String(), r.Text(session))
		place := g.places.next(second)
		id := event.NewID(second.Hex(), r.Text(path), r.Text(browserName), r.Text(location), strconv.Itoa(int(place)))
		visitor := r.Text(session)
		if strings.Trim(visitor, "0-") == "" {
			visitor = id.Hex()
			g.Remark("Some rows have no session, so each of them counts as a visitor.")
		}
		binary.BigEndian.PutUint32(id[:], place)
		fields["id"], fields["ts"], fields["visitorId"], fields["sessionId"] = id.Hex(), at.UnixMilli(), visitor, "goatcounter"
		if v := goatCounterVisit(r.Text(ref), r.Text(scheme)); fields["type"] == event.Pageview {
			fields["referrer"], fields["utm"] = v.Referrer, event.UTM{Source: v.UTMSource, Medium: v.UTMMedium}
		}
		country, _, _ := strings.Cut(r.Text(location), "-")
		fields["country"], fields["region"] = g.spell(content.Country, country), r.Text(location)
		width, _, _ := strings.Cut(r.Text(size), ",")
		pixels, _ := strconv.ParseFloat(width, 64) // none is 0
		fields["device"], fields["isBot"] = deviceOfWidth(pixels), false
		if version == "1" {
			fields["userAgent"] = r.Text(browserName)
		} else {
			fields["browser"], fields["os"] = g.family(browser, r.Text(browserName)), g.family(system, r.Text(systemName))
		}
		return g.addFields(fields)
	}, nil
}

// fieldsOf takes a row's path, which is the name of an event.
func (g *goatCounterHits) fieldsOf(path, isEvent, title string) (map[string]any, error) {
	switch named, err := strconv.ParseBool(isEvent); {
	case err != nil:
		return nil, errors.New("the column Event must be true or false")
	case path == "":
		return nil, errors.New("the path is empty")
	case named:
		fields := foreign.Named(path)
		fields["path"] = "/"
		return fields, nil
	}
	p, err := g.page(path)
	return map[string]any{"type": event.Pageview, "path": p.path, "title": title}, err
}

// placeActions puts each event, for which GoatCounter keeps no page, on the one that its session viewed last, or else first.
func placeActions(_ calendar.Day, events []event.Event) error {
	pages := map[string]string{}
	for i := range events {
		if e := &events[i]; e.Type == event.Pageview && pages[e.VisitorID] == "" {
			pages[e.VisitorID] = e.Path
		}
	}
	for i := range events {
		if e := &events[i]; e.Type == event.Pageview {
			pages[e.VisitorID] = e.Path
		} else {
			e.Path = cmp.Or(pages[e.VisitorID], e.Path)
		}
	}
	return nil
}

// goatCounterGroups has a visit for each name under which GoatCounter gathers several referrers.
var goatCounterGroups = map[string]Visit{
	"Google": {Referrer: "www.google.com"}, "Yahoo": {Referrer: "search.yahoo.com"}, "Yandex": {Referrer: "yandex.ru"},
	"Baidu": {Referrer: "www.baidu.com"}, "Hacker News": {Referrer: "news.ycombinator.com"},
	"Telegram Messenger": {Referrer: "t.me"}, "Slack Chat": {Referrer: "app.slack.com"},
	"Email": {UTMSource: "Email", UTMMedium: "email"},
}

// goatCounterVisit takes a referrer and its scheme, which is c for the source of a campaign.
func goatCounterVisit(ref, scheme string) Visit {
	if v, grouped := goatCounterGroups[ref]; grouped && scheme != "c" {
		return v
	} else if scheme == "c" || !strings.Contains(ref, ".") && scheme != "h" {
		return Visit{UTMSource: ref}
	}
	return Visit{Referrer: ref}
}

// deviceOfWidth draws the lines where GoatCounter's dashboard does.
func deviceOfWidth(pixels float64) useragent.Device {
	switch {
	case pixels > 1000:
		return useragent.Desktop
	case pixels > 600:
		return useragent.Tablet
	case pixels > 0:
		return useragent.Mobile
	}
	return useragent.Unknown
}
