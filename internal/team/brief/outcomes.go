package brief

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/sharegraph"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/team/message"
)

const (
	// chainsAmong is how many of the chains with the greatest reach are measured, and of each share's children.
	chainsAmong = 50
	// fewAssisted is how many conversions a page must have come before, to be named for them.
	fewAssisted = 3
)

// sources ranks by finishes, so that a flood of readers who leave at once does not come first.
func (d *draft) sources(ctx context.Context) (*message.Section, error) {
	answer, err := d.ask(ctx, ranked([]explore.Name{"SOURCE"}, "FINISHES", listed+2, "visitors", "views", "finishes", "finishRate"))
	if err != nil {
		return nil, err
	}
	section := &message.Section{Name: "sources", Title: "Best sources", Note: "By the finished reads that they brought."}
	for _, source := range answer.Rows {
		f, key := figuresOf(source.Metrics, nil), source.Keys[0]
		if f.now["finishes"] < fewInRow || key == "" || key == explore.Other || len(section.Rows) == listed {
			continue
		}
		row := &message.Row{
			Label: message.Label(key), Key: key, Values: f.values("finishes", "visitors"),
			Text: fmt.Sprintf("%s from %s.", message.Plural(f.now["finishes"], "finish"), message.Plural(f.now["visitors"], "visitor")),
		}
		if f.now["views"] >= fewForRate {
			row.Text += fmt.Sprintf(" They finished %s of what they opened.", message.Percent(f.now["finishRate"]))
			row.Values = f.values("finishes", "visitors", "finishRate")
		}
		section.Rows = append(section.Rows, row)
	}
	return section, nil
}

// chain is the one that went through the most hands, and of those the one with the greatest reach.
func (d *draft) chain(ctx context.Context) (*message.Section, error) {
	answer, err := d.Referrals(ctx, d.Site, report.ReferralQuery{
		Range: d.selection.Range, Where: d.selection.Where, Paging: listing.Paging{First: chainsAmong},
	})
	if err != nil {
		return nil, err
	}
	section := &message.Section{Name: "chain", Title: "The longest chain", Note: "A shared link, and all that followed as readers passed it on."}
	var longest *report.ShareNode
	steps := 0
	for _, tree := range answer.Trees {
		if depth := stepsOf(tree); tree.Reach >= fewInRow && depth > steps {
			longest, steps = tree, depth
		}
	}
	if longest == nil {
		return section, nil
	}
	row, err := d.pageRow(ctx, "", longest.Path)
	if err != nil {
		return nil, err
	}
	row.Text, row.Values = chainText(longest, steps), []*message.Value{
		{Name: "reach", Value: float64(longest.Reach)}, {Name: "chainConversions", Value: float64(longest.ChainConversions)},
		{Name: "steps", Value: float64(steps)},
	}
	section.Rows = append(section.Rows, row)
	d.say("Links that readers or the team shared were opened %s. The longest chain began with “%s”.", message.Plural(answer.Landings, "time"), row.Label)
	return section, nil
}

// stepsOf counts the shares on the longest way down from one, as far as a link was opened.
func stepsOf(share *report.ShareNode) (steps int) {
	if share.Reach == 0 {
		return 0
	}
	for _, child := range share.Children(sharegraph.ByReach, listing.Paging{First: chainsAmong}) {
		steps = max(steps, stepsOf(child))
	}
	return steps + 1
}

func chainText(share *report.ShareNode, steps int) string {
	text := "One share"
	if share.Network != nil {
		text += " (" + message.Label(*share.Network) + ")"
	}
	if steps > 1 {
		text += fmt.Sprintf(" went through %d hands, and", steps)
	}
	outcomes := []string{message.Plural(share.Reach, "visit")}
	if share.ChainConversions > 0 {
		outcomes = append(outcomes, message.Plural(share.ChainConversions, "form submit"))
	}
	return text + " brought " + series(outcomes) + "."
}

// conversions names the goals that were met, and the pages that were read on the way.
func (d *draft) conversions(ctx context.Context) (*message.Section, error) {
	section := &message.Section{
		Name: "conversions", Title: "What led to conversions",
		Note: fmt.Sprintf("Each is shared evenly among the pages that its visitor really read in the %d days before.", explore.DefaultWindowDays),
	}
	if err := d.sumUpGoals(ctx); err != nil {
		return nil, err
	}
	// A segment's reads earn credit wherever the conversion took place.
	if d.totals.now["conversions"] == 0 && d.Segment == nil {
		return section, nil
	}
	answer, err := d.Influence(ctx, d.Site, report.InfluenceQuery{
		InfluencePass: explore.InfluencePass{Selection: d.selection, By: explore.Page, WindowDays: explore.DefaultWindowDays},
		Model:         explore.Even, Paging: listing.Paging{First: explore.MaxValues},
	})
	if err != nil {
		return nil, err
	}
	pages := slices.DeleteFunc(answer.Rows, func(page *report.InfluenceRow) bool { return page.Assisted < fewAssisted || page.Key == explore.Other })
	for _, page := range pages[:min(len(pages), listed)] {
		row, err := d.pageRow(ctx, "", page.Key)
		if err != nil {
			return nil, err
		}
		row.Text = fmt.Sprintf("Read before %s, with credit for %s%s.",
			message.Plural(page.Assisted, "conversion"), strings.TrimSuffix(fmt.Sprintf("%.1f", page.Credit), ".0"), d.worth(page.Value))
		row.Values = []*message.Value{
			{Name: "assisted", Value: float64(page.Assisted)}, {Name: "credit", Value: page.Credit}, {Name: "value", Value: page.Value},
		}
		section.Rows = append(section.Rows, row)
	}
	return section, d.nameBestPost(ctx, pages)
}

// nameBestPost passes over the pages with no date, since the one that holds the form nearly always has the most credit.
func (d *draft) nameBestPost(ctx context.Context, credited []*report.InfluenceRow) error {
	if len(credited) == 0 || !d.isRetained(d.selection.Range) {
		return nil
	}
	dated := condition("PUBLISHED", explore.IsNot, "")
	// A conversion's reads may lie before the period, and outside the segment's own events.
	days := calendar.Range{From: max(d.selection.Range.From-explore.DefaultWindowDays, d.Horizon(d.Site)), To: d.selection.Range.To}
	named := explore.Condition{Dimension: explore.Page, Op: explore.Is, Scope: explore.EventScope}
	for _, page := range credited {
		named.Values = append(named.Values, page.Key)
	}
	posts, err := d.Explore(ctx, d.Site, explore.Selection{Range: days, Where: []explore.Condition{named, dated}},
		ranked([]explore.Name{explore.Page}, explore.ByKey, len(credited)))
	for i := 0; err == nil && i < len(credited); i++ {
		if slices.ContainsFunc(posts[0].Rows, func(post *report.ExploreRow) bool { return post.Keys[0] == credited[i].Key }) {
			row, err := d.pageRow(ctx, "", credited[i].Key)
			d.say("Of the posts, “%s” has the most credit: it was read before %s.", row.Label, message.Plural(credited[i].Assisted, "conversion"))
			return err
		}
	}
	return err
}

func (d *draft) worth(value float64) string {
	if value == 0 {
		return ""
	}
	return ", worth " + message.Money(value, d.Site.Currency)
}

func (d *draft) sumUpGoals(ctx context.Context) error {
	total := d.totals.now["conversions"]
	if total == 0 {
		return nil
	}
	answer, err := d.ask(ctx, ranked([]explore.Name{explore.Goal}, "CONVERSIONS", 3, "conversions"))
	if err != nil {
		return err
	}
	var goals []string
	for _, goal := range answer.Rows {
		name := cmp.Or(message.Label(goal.Keys[0]), "a form with no name")
		goals = append(goals, fmt.Sprintf("%s (%s)", name, message.Count(numbers(goal.Metrics)["conversions"])))
	}
	sentence := "Readers converted " + message.Plural(total, "time")
	if words, isReal := d.trend("conversions"); isReal {
		sentence += ", " + words
	}
	if sentence += d.worth(d.totals.now["value"]); len(goals) > 0 {
		sentence += map[bool]string{false: ": ", true: ", led by "}[answer.PageInfo.HasNextPage] + series(goals)
	}
	d.say("%s.", sentence)
	return nil
}
