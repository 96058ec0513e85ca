package bruteforce

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/sharegraph"
	"github.com/dogear/dogear/internal/engagement/sharegraph/sharegraphtest"
	"github.com/dogear/dogear/internal/listing"
)

// Check fails t unless every report over those days is what the events add up to.
// random picks the orders, page sizes and narrowings that are tried.
func (c *Count) Check(t testing.TB, reports *report.Service, days calendar.Range, random *rand.Rand) {
	t.Helper()
	orders := slices.Sorted(maps.Keys(Metrics{}.figures()))
	for _, contentType := range []string{"", pick(random, "blog", "blog", "other", "home", "video")} {
		query := report.ContentQuery{Range: days, ContentType: contentType, Order: pick(random, orders...)}
		query.Paging.First = pick(random, 3, 50)
		same(t, days, "content of type "+contentType+" by "+string(query.Order),
			c.Content(days, query.Order, c.OfType(contentType)), c.ReadContent(t, reports, query))
	}
	for _, path := range []string{"", pick(random, Paths...)} {
		same(t, days, "arrivals on "+path, c.Arrivals(days, path), c.readArrivals(t, reports, days, path))
	}
	all := listing.Paging{First: listing.MaxFirst}
	crawlers, err := reports.Crawlers(t.Context(), c.site, report.CrawlerQuery{Range: days, Paging: all})
	must(t, err)
	same(t, days, "crawlers", c.Crawlers(days), crawlers.Rows)
	c.checkChains(t, reports, days, pick(random, nil, new("demo")))
	c.checkConversions(t, reports, days)
	c.checkGoals(t, reports, days, pick(random, nil, new("demo"), new("")))
	c.checkConversionChains(t, reports, days, pick(random, 1, 3, listing.MaxFirst))
	c.Explorer(time.Time{}).CheckQuestions(t, reports, explore.Selection{Range: days},
		Everything(explore.Page, explore.Channel), Everything(pick(random, explore.Dimensions...).Name))
}

// ReadContent reads every page of a real content report, which must be exact.
func (c *Count) ReadContent(t testing.TB, reports *report.Service, query report.ContentQuery) (plain Content) {
	t.Helper()
	for {
		page, err := reports.Content(t.Context(), c.site, query)
		must(t, err)
		if !page.Exact {
			t.Errorf("the content report from %s is not exact", query.Range.From)
		}
		for _, row := range page.Rows {
			plain.Rows = append(plain.Rows, Row{row.Path, text(row.Title), Plain(row.Metrics)})
		}
		if !page.PageInfo.HasNextPage {
			plain.Totals = Plain(page.Totals)
			for _, day := range page.Daily {
				plain.Daily = append(plain.Daily, Plain(day.Metrics))
			}
			return plain
		}
		query.Paging, err = listing.NewPaging(string(query.Order), query.Paging.First, page.PageInfo.EndCursor)
		must(t, err)
	}
}

func (c *Count) readArrivals(t testing.TB, reports *report.Service, days calendar.Range, path string) map[arrival.Arrival]int64 {
	t.Helper()
	mix, err := reports.Arrivals(t.Context(), c.site, report.ArrivalQuery{Range: days, LandingPath: path})
	must(t, err)
	counts := map[arrival.Arrival]int64{}
	for _, row := range mix.Campaigns {
		way := arrival.Arrival{Channel: arrival.Campaign, Source: text(row.Source), Medium: text(row.Medium), Campaign: text(row.Campaign)}
		counts[way] = row.Count
	}
	for _, row := range mix.Channels {
		if row.Channel == arrival.Campaign {
			continue
		}
		unlabelled := row.Sessions
		for _, source := range row.Sources {
			counts[arrival.Arrival{Channel: row.Channel, Source: source.Label}] = source.Count
			unlabelled -= source.Count
		}
		if unlabelled != 0 {
			counts[arrival.Arrival{Channel: row.Channel}] = unlabelled
		}
	}
	return counts
}

func (c *Count) checkChains(t testing.TB, reports *report.Service, days calendar.Range, goal *string) {
	t.Helper()
	all := listing.Paging{First: listing.MaxFirst}
	read := func(token string) *report.Referrals {
		referrals, err := reports.Referrals(t.Context(), c.site, report.ReferralQuery{Range: days, Goal: goal, Token: token, Paging: all})
		must(t, err)
		return referrals
	}
	var trees func([]*report.ShareNode) []sharegraphtest.Tree
	trees = func(nodes []*report.ShareNode) (plain []sharegraphtest.Tree) {
		for _, node := range nodes {
			if node.Truncated {
				node = read(node.Token).Trees[0]
			}
			plain = append(plain, sharegraphtest.Tree{
				Link:     linkOf(node.Share),
				Landings: node.Landings, Reach: node.Reach, Conversions: node.Conversions, ChainConversions: node.ChainConversions,
				Children: trees(node.Children(sharegraph.ByReach, all)),
			})
		}
		return plain
	}
	got := read("")
	start, end := days.Bounds(c.site.Zone)
	same(t, days, "chains", sharegraphtest.Count(c.ShareEvents(), start.UnixMilli(), end.UnixMilli(), sharegraph.Filter{Goal: goal}),
		sharegraphtest.Report{
			Shares: got.Shares, Landings: got.Landings, UntracedLandings: got.UntracedLandings, Conversions: got.Conversions,
			Trees: trees(got.Trees),
		}, cmpopts.IgnoreFields(sharegraphtest.Tree{}, "Level"))
}

func (c *Count) checkConversions(t testing.TB, reports *report.Service, days calendar.Range) {
	t.Helper()
	got, err := reports.Conversions(t.Context(), c.site, report.ConversionQuery{Range: days, Paging: listing.Paging{First: listing.MaxFirst}})
	must(t, err)
	plain := map[event.ID]Conversion{}
	for _, row := range got.Rows {
		plain[row.ID] = Conversion{row.Goal, text(row.LandingPath), row.Arrival, slices.Sorted(slices.Values(row.HighIntent))}
	}
	same(t, days, "conversions", c.Conversions(days), plain)
}

func (c *Count) checkGoals(t testing.TB, reports *report.Service, days calendar.Range, goal *string) {
	t.Helper()
	counts, total := map[string]int64{}, int64(0)
	for _, conversion := range c.Conversions(days) {
		if goal == nil || *goal == conversion.Goal {
			counts[conversion.Goal]++
			total++
		}
	}
	for _, goalsOnly := range []bool{true, false} {
		got, err := reports.Conversions(t.Context(), c.site, report.ConversionQuery{Range: days, Goal: goal, GoalsOnly: goalsOnly})
		must(t, err)
		same(t, days, "conversions by goal", listing.Ranked(counts), got.ByGoal)
		same(t, days, "total of conversions", total, got.Total)
	}
}

// checkConversionChains compares the chains of a page of conversions, for which the
// store reads only some share events, with those in the forest of all of them.
func (c *Count) checkConversionChains(t testing.TB, reports *report.Service, days calendar.Range, first int) {
	t.Helper()
	got, err := reports.Conversions(t.Context(), c.site, report.ConversionQuery{Range: days, Paging: listing.Paging{First: first}, WithChains: true})
	must(t, err)
	forest := sharegraph.Build(c.ShareEvents(), sharegraph.Range{To: math.MaxInt64})
	for _, row := range got.Rows {
		chain := sharegraph.Chain{Omitted: row.ChainOmitted}
		for _, share := range row.Chain {
			chain.Links = append(chain.Links, linkOf(share))
		}
		same(t, days, "the chain of a conversion", forest.Chain(row.ID), chain)
	}
}

func linkOf(share report.Share) sharegraph.Link {
	return sharegraph.Link{Token: share.Token, Path: share.Path, Network: text(share.Network), SharedAt: share.SharedAt.UnixMilli()}
}

func same[T any](t testing.TB, days calendar.Range, what string, want, got T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, append(options, cmpopts.EquateEmpty())...); diff != "" {
		t.Fatalf("%s, %s to %s (-counted +reported):\n%s", what, days.From, days.To, diff)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func text(optional *string) string {
	if optional == nil {
		return ""
	}
	return *optional
}
