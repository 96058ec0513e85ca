package bruteforce

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/sharegraph"
	"github.com/dogear/dogear/internal/listing"
)

// Check fails t unless that many random selections within those days, each asked several questions in one pass, get x's answers.
func (x *Explorer) Check(t testing.TB, reports *report.Service, days calendar.Range, random *rand.Rand, selections int) {
	t.Helper()
	for range selections {
		of := explore.Selection{
			Range: pick(random, days, partOf(random, days)), Goal: randomGoal(random), Where: x.randomConditions(random, 0, 1, 1, 1, 2, 3),
		}
		x.CheckQuestions(t, reports, of, randomQuestion(random, days), randomQuestion(random, days), randomQuestion(random, days))
		if len(of.Where) > 0 {
			x.checkKeptEvents(t, reports, of)
		}
	}
}

// CheckQuestions fails t unless every page of each answer is x's, and exact.
func (x *Explorer) CheckQuestions(t testing.TB, reports *report.Service, of explore.Selection, questions ...*report.Question) {
	t.Helper()
	answers, err := reports.Explore(t.Context(), x.site, of, questions...)
	must(t, err)
	for i, q := range questions {
		asked, err := json.Marshal([]any{of.Where, of.Goal, q.ListName(), q.Compare, q.MinViews})
		must(t, err)
		page, got := answers[i], Explored{Totals: answers[i].Totals, Previous: answers[i].Previous, SetAside: answers[i].SetAside}
		for {
			for _, row := range page.Rows {
				got.Rows = append(got.Rows, ExploredRow{row.Keys, row.Metrics, row.Previous})
			}
			if !page.Exact {
				t.Errorf("%s is not exact", asked)
			}
			if !page.PageInfo.HasNextPage {
				break
			}
			next := *q
			next.Paging, err = listing.NewPaging(q.ListName(), listing.MaxFirst, page.PageInfo.EndCursor)
			must(t, err)
			pages, err := reports.Explore(t.Context(), x.site, of, &next)
			must(t, err)
			page = pages[0]
		}
		if want := x.Answer(of, q); !want.equal(got) {
			same(t, of.Range, "explore "+string(asked), want, got)
		}
	}
}

// checkKeptEvents checks the conversions and the chains under a selection's conditions.
func (x *Explorer) checkKeptEvents(t testing.TB, reports *report.Service, of explore.Selection) {
	t.Helper()
	kept, firstShares := x.keep(of.Range, of.Where, ""), map[string]*fact{}
	for _, f := range slices.Backward(x.all) {
		if f.Type == event.Share {
			firstShares[f.ShareToken] = f
		}
	}
	submits, tokens := map[event.ID]bool{}, map[string]bool{}
	for _, f := range kept {
		if f.Type == event.FormSubmit {
			submits[f.ID] = true
		} else if firstShares[f.ShareToken] == f {
			tokens[f.ShareToken] = true
		}
	}
	all := listing.Paging{First: listing.MaxFirst}
	conversions, err := reports.Conversions(t.Context(), x.site, report.ConversionQuery{Range: of.Range, Where: of.Where, Paging: all})
	must(t, err)
	listed := map[event.ID]bool{}
	for _, row := range conversions.Rows {
		listed[row.ID] = true
	}
	same(t, of.Range, "the conversions under conditions", submits, listed)

	start, end := of.Range.Bounds(x.site.Zone)
	forest := sharegraph.Build(x.ShareEvents(), sharegraph.Range{From: start.UnixMilli(), To: end.UnixMilli()})
	whole, want := forest.Count(sharegraph.Filter{}), [3]int64{}
	for token := range tokens {
		node, _ := whole.Node(token)
		want = [3]int64{want[0] + 1, want[1] + node.Landings, want[2] + node.Conversions}
	}
	chains, err := reports.Referrals(t.Context(), x.site, report.ReferralQuery{Range: of.Range, Where: of.Where, Paging: all})
	must(t, err)
	same(t, of.Range, "shares, landings and conversions under conditions", want, [3]int64{chains.Shares, chains.Landings, chains.Conversions})
	if slices.ContainsFunc(chains.Trees, func(tree *report.ShareNode) bool { return !tokens[tree.Token] }) || (len(chains.Trees) > 0) != (len(tokens) > 0) {
		t.Errorf("%d trees are listed for the kept shares %v", len(chains.Trees), tokens)
	}
}

// equal is far quicker than a diff.
func (e Explored) equal(other Explored) bool {
	return e.SetAside == other.SetAside && maps.Equal(e.Totals, other.Totals) && maps.Equal(e.Previous, other.Previous) &&
		slices.EqualFunc(e.Rows, other.Rows, func(a, b ExploredRow) bool {
			return slices.Equal(a.Keys, b.Keys) && maps.Equal(a.Metrics, b.Metrics) && maps.Equal(a.Previous, b.Previous)
		})
}

// Everything returns a question of every metric, by those dimensions.
func Everything(by ...explore.Name) *report.Question {
	return &report.Question{
		By: by, Order: "VISITORS", Paging: listing.Paging{First: listing.MaxFirst}, RowMetrics: explore.Metrics, TotalMetrics: explore.Metrics,
	}
}

func partOf(random *rand.Rand, days calendar.Range) calendar.Range {
	from := days.From + calendar.Day(random.IntN(days.Days()))
	return calendar.Range{From: from, To: pick(random, from, days.To, min(from+3, days.To))}
}

func randomQuestion(random *rand.Rand, days calendar.Range) *report.Question {
	q := Everything()
	for range pick(random, 0, 1, 1, 1, 2, 3) {
		if name := randomDimension(random); !slices.Contains(q.By, name) {
			q.By = append(q.By, name)
		}
	}
	q.Order, q.Ascending = pick(random, explore.ByKey, pick(random, explore.Metrics...).Order, pick(random, explore.Metrics...).Order), random.IntN(2) == 0
	q.MinViews, q.Paging.First = pick(random, 0, 0, 3), pick(random, 2, 50)
	q.Compare = pick(random, nil, new(partOf(random, days)))
	return q
}

func randomGoal(random *rand.Rand) *string {
	return pick(random, nil, nil, nil, new("demo"), new("team"), new(""))
}

// Askable lists the dimensions as questions name them.
func Askable() (names []explore.Name) {
	for _, d := range explore.Dimensions {
		if d.Name == explore.Property {
			names = append(names, explore.PropertyNamed("plan"), explore.PropertyNamed("two words"))
		} else {
			names = append(names, d.Name)
		}
	}
	return names
}

func randomDimension(random *rand.Rand) explore.Name { return pick(random, Askable()...) }

// randomConditions returns as many as one of counts.
func (x *Explorer) randomConditions(random *rand.Rand, counts ...int) (where []explore.Condition) {
	for range pick(random, counts...) {
		where = append(where, x.randomCondition(random, true))
	}
	return where
}

// randomCondition takes its values from the events, so that it keeps some.
func (x *Explorer) randomCondition(random *rand.Rand, outer bool) explore.Condition {
	c := explore.Condition{Dimension: pick(random, explore.Dimensions...).Name, Op: pick(random, explore.Operators...), Scope: explore.EventScope}
	if c.Dimension == explore.Property {
		c.Property = new("plan")
	}
	for tries := 0; len(c.Values) < 2 && tries < 50 && len(x.all) > 0; tries++ {
		value, has := pick(random, x.all...).values[nameOf(c)]
		value, _, _ = strings.Cut(value, several)
		if letters := []rune(value); c.Op != explore.Is && c.Op != explore.IsNot && len(letters) > 2 {
			value = strings.ToUpper(string(letters[random.IntN(2) : len(letters)-random.IntN(2)]))
		}
		if has {
			c.Values = append(c.Values, value)
		}
	}
	c.Values = append(c.Values[:min(len(c.Values), 1+random.IntN(2))], "no such value")
	if outer {
		if c.Scope = pick(random, explore.EventScope, pick(random, explore.Scopes...)); random.IntN(4) == 0 {
			c.And = append(c.And, x.randomCondition(random, false))
		}
	}
	return c
}
