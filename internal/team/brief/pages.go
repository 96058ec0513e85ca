package brief

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/team/message"
)

const (
	// risersAmong is how many of the busiest pages can be risers, and listedRisers how many are named.
	risersAmong, listedRisers = 200, 3
	// leastRise is the ratio that a riser's views must reach, over that of the whole site if it grew.
	leastRise = 1.25
	// riserChance is above chance, since among so many pages one passes that every few weeks.
	riserChance = 4
)

// finished lists posts: pages with a date. On a site that has none, it lists any page.
func (d *draft) finished(ctx context.Context) (*message.Section, error) {
	q := ranked(d.pageKeys, "FINISHES", listed, "views", "finishes", "finishRate")
	answer, err := new(report.Exploration), error(nil)
	if d.isRetained(d.selection.Range) && len(d.selection.Where) < explore.MaxConditions {
		answer, err = d.ask(ctx, q, condition("PUBLISHED", explore.IsNot, ""))
	}
	ranking := "post"
	if err == nil && len(answer.Rows) == 0 {
		ranking = "page"
		answer, err = d.ask(ctx, q)
	}
	if err != nil {
		return nil, err
	}
	section := &message.Section{Name: "finished", Title: "Finished most", Note: "The " + ranking + "s that were read to the end, in the time that it takes."}
	var counts []float64
	for _, page := range answer.Rows {
		f := figuresOf(page.Metrics, nil)
		if f.now["finishes"] < fewInRow || page.Keys[0] == explore.Other {
			continue
		}
		row, err := d.pageOf(ctx, page)
		if err != nil {
			return nil, err
		}
		row.Text = fmt.Sprintf("%s in %s", message.Plural(f.now["finishes"], "finish"), message.Plural(f.now["views"], "view"))
		if row.Values = f.values("finishes", "views"); f.now["views"] >= fewForRate {
			row.Text, row.Values = row.Text+" ("+message.Percent(f.now["finishRate"])+")", f.values("finishes", "views", "finishRate")
		}
		row.Text += "."
		section.Rows, counts = append(section.Rows, row), append(counts, f.now["finishes"])
	}
	if len(counts) == 1 || len(counts) > 1 && counts[0] > counts[1] {
		d.say("The %s finished most was “%s”, %s.", ranking, section.Rows[0].Label, message.Plural(counts[0], "time"))
	}
	return section, nil
}

// risers lists the pages that gained most views, and were there before.
func (d *draft) risers(ctx context.Context) (*message.Section, error) {
	section := &message.Section{Name: "risers", Title: "Rising", Note: "Older pages that gained views faster than the rest."}
	if d.before == nil {
		return section, nil
	}
	rising, err := d.risingPages(ctx)
	for i := 0; err == nil && i < min(len(rising), listedRisers); i++ {
		var row *message.Row
		if row, err = d.pageOf(ctx, rising[i]); err != nil {
			break
		}
		f, cause := figuresOf(rising[i].Metrics, rising[i].Previous), ""
		cause, err = d.causeOfRise(ctx, row, f.now["views"]-f.before["views"])
		row.Text = fmt.Sprintf("%s, up from %s.%s", message.Plural(f.now["views"], "view"), message.Count(f.before["views"]), cause)
		row.Values = append(f.values("views"), &message.Value{Name: "viewsBefore", Value: f.before["views"]})
		section.Rows, d.risen = append(section.Rows, row), append(d.risen, row.Key)
	}
	if len(section.Rows) > 0 && err == nil {
		d.say("“%s” rose to %s", section.Rows[0].Label, section.Rows[0].Text)
	}
	return section, err
}

// risingPages returns them with the greatest gain first.
func (d *draft) risingPages(ctx context.Context) ([]*report.ExploreRow, error) {
	q := ranked(d.pageKeys, "VIEWS", risersAmong, "views")
	q.Compare = d.before
	// History cannot tell a page's date, so there a page with no earlier view is taken to be new.
	dated := d.isRetained(*d.before)
	if dated {
		q.By = append(slices.Clone(q.By), "PUBLISHED")
	}
	answer, err := d.ask(ctx, q)
	if err != nil {
		return nil, err
	}
	views := func(row *report.ExploreRow) change { return d.changeOf(figuresOf(row.Metrics, row.Previous), "views") }
	rising := slices.DeleteFunc(answer.Rows, func(row *report.ExploreRow) bool {
		c, isNew := views(row), views(row).before == 0
		if published := row.Keys[len(row.Keys)-1]; dated && published != "" {
			isNew = published >= d.before.From.String()
		}
		return isNew || row.Keys[0] == explore.Other || c.deviations() < riserChance ||
			!c.isReal() || c.ratio() < leastRise*max(1, d.changeOf(d.totals, "views").ratio())
	})
	slices.SortStableFunc(rising, func(a, b *report.ExploreRow) int {
		return cmp.Compare(views(b).now-views(b).before, views(a).now-views(a).before)
	})
	return rising, nil
}

// causeOfRise names a source if it gave over half of a page's gain.
func (d *draft) causeOfRise(ctx context.Context, page *message.Row, gain float64) (string, error) {
	about := []explore.Condition{condition(explore.Page, explore.Is, page.Key), condition(explore.Host, explore.Is, page.Host)}[:len(d.pageKeys)]
	if !d.isRetained(*d.before) || len(d.selection.Where)+len(about) > explore.MaxConditions {
		return "", nil
	}
	q := ranked([]explore.Name{"SOURCE"}, "VIEWS", listing.MaxFirst, "views")
	q.Compare = d.before
	answer, err := d.ask(ctx, q, about...)
	if err != nil {
		return "", err
	}
	for _, source := range answer.Rows {
		if f := figuresOf(source.Metrics, source.Previous); source.Keys[0] != "" && f.now["views"]-f.before["views"] > gain/2 {
			return fmt.Sprintf(" Most of the gain came from %s.", message.Label(source.Keys[0])), nil
		}
	}
	return "", nil
}
