package brief

import (
	"context"
	"fmt"
	"strings"

	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/team/message"
)

// headline are the counts that stand under the summary.
var headline = []string{"visitors", "views", "realReads", "finishes", "shares", "conversions"}

func (d *draft) addTotals(ctx context.Context) error {
	q := &report.Question{Order: explore.ByKey, Compare: d.before, SkipRows: true, TotalMetrics: metrics(append(headline, "value")...)}
	answer, err := d.ask(ctx, q)
	if err != nil {
		return err
	}
	d.totals = figuresOf(answer.Totals, answer.Previous)
	imported, err := d.hasImportedDays(ctx, answer)
	if err != nil {
		return err
	}
	if imported {
		d.before, d.totals.before = nil, nil
	}
	d.Subject = fmt.Sprintf("%s: %s", d.Subtitle, message.Plural(d.totals.now["visitors"], "visitor"))
	if d.totals.now["visitors"] < fewVisitors {
		d.sumUpFew()
		return nil
	}
	for _, m := range metrics(headline...) {
		d.addFigure(m)
	}
	d.sumUp()
	if imported {
		d.say("Some of the days were imported from another product, which counts in its own way, so nothing is compared.")
	}
	return nil
}

func (d *draft) hasImportedDays(ctx context.Context, answer *report.Exploration) (bool, error) {
	if answer.Imported != nil || answer.Exact || d.before == nil {
		return answer.Imported != nil, nil
	}
	earlier, err := d.Explore(ctx, d.Site, explore.Selection{Range: *d.before}, &report.Question{Order: explore.ByKey, SkipRows: true})
	return err == nil && earlier[0].Imported != nil, err
}

// trend is in words, and empty if nothing can be said. isReal says that it is a rise or a fall.
func (d *draft) trend(metric string) (words string, isReal bool) {
	if _, compared := d.totals.before[metric]; !compared {
		return "", false
	}
	c := d.changeOf(d.totals, metric)
	return c.words(), c.isReal()
}

func (d *draft) addFigure(m *explore.Metric) {
	value, defined := d.totals.now[m.Name]
	if !defined {
		return
	}
	figure := &message.Figure{Name: m.Name, Label: m.Label, Value: value, Text: message.Count(value)}
	if before, compared := d.totals.before[m.Name]; compared {
		figure.Previous, figure.Change = &before, message.Count(before)+" before"
	}
	if words, isReal := d.trend(m.Name); isReal {
		figure.Change = words
	}
	d.Figures = append(d.Figures, figure)
}

// sumUpFew gives the counts, and claims nothing but a fall from a larger number.
func (d *draft) sumUpFew() {
	now := d.totals.now
	if now["visitors"] == 0 {
		d.say("No visitor was counted.")
	} else {
		counts := []string{message.Plural(now["views"], "view")}
		for _, c := range [][2]string{{"finishes", "finished read"}, {"shares", "share"}, {"conversions", "conversion"}} {
			if now[c[0]] > 0 {
				counts = append(counts, message.Plural(now[c[0]], c[1]))
			}
		}
		d.say("%s came, with %s.", message.Plural(now["visitors"], "visitor"), series(counts))
	}
	if _, fell := d.trend("visitors"); fell {
		d.say("The %s before had %s. If that is a surprise, check that the tracker is still on the site.",
			d.Period.noun(), message.Plural(d.totals.before["visitors"], "visitor"))
	} else if now["visitors"] > 0 {
		d.say("That is too few to tell a trend, or to rank pages.")
	}
}

// sumUp says who came and how they read. The sections add what stood out.
func (d *draft) sumUp() {
	now, before := d.totals.now, d.totals.before
	sentence := message.Plural(now["visitors"], "visitor") + " came"
	switch words, isReal := d.trend("visitors"); {
	case isReal && before["visitors"] < fewForRate:
		sentence += fmt.Sprintf(", %s the %s before", words, d.Period.noun())
	case isReal:
		sentence, d.Subject = fmt.Sprintf("%s, %s on the %s before", sentence, words, d.Period.noun()), d.Subject+", "+words
	case words != "":
		sentence += fmt.Sprintf(", with no clear change on the %s before", d.Period.noun())
	}
	if _, measured := now["finishes"]; !measured || now["views"] < fewForRate {
		d.say("%s.", sentence)
		return
	}
	sentence += fmt.Sprintf(". They read to the end %s, in %s of their views",
		message.Plural(now["finishes"], "time"), message.Percent(now["finishes"]/now["views"]))
	if finishes, compared := before["finishes"]; compared && ratesDiffer(now["finishes"], now["views"], finishes, before["views"]) {
		sentence += fmt.Sprintf(", against %s before", message.Percent(finishes/before["views"]))
	}
	d.say("%s.", sentence)
}

// series joins words as in "a, b and c".
func series(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}
