package sharegraph_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/dogear/dogear/internal/engagement/sharegraph"
	"github.com/dogear/dogear/internal/engagement/sharegraph/sharegraphtest"
)

type scenario struct {
	Events, Shuffled []sharegraph.Event
	From, To         int64
	Filter           sharegraph.Filter
}

// scenarios draws from few visitors, tokens and times, so that own-link clicks,
// contested tokens, ties and cycles are common.
var scenarios = rapid.Custom(func(t *rapid.T) scenario {
	name := func(prefix string, most int) *rapid.Generator[string] {
		return rapid.Map(rapid.IntRange(0, most), func(i int) string { return fmt.Sprint(prefix, i) })
	}
	visitor := name("visitor", rapid.IntRange(1, 8).Draw(t, "visitors"))
	token := rapid.OneOf(name("t", rapid.IntRange(1, 16).Draw(t, "tokens")), name("t", 3), rapid.Just(""))
	at, path, target := rapid.Int64Range(0, 12), name("/", 2), name("target", 1)

	var events []sharegraph.Event
	// Chance alone seldom makes a chain of more than ten.
	for i := range rapid.SampledFrom([]int{0, 0, 16}).Draw(t, "spine") {
		events = append(events, sharegraph.Event{
			Visitor: fmt.Sprint("spine", i), Token: fmt.Sprint("t", i), ParentToken: fmt.Sprint("t", i+1), At: -1,
		})
	}
	for range rapid.IntRange(0, 60).Draw(t, "events") {
		events = append(events, sharegraph.Event{
			Kind:    rapid.SampledFrom([]sharegraph.Kind{sharegraph.Share, sharegraph.Visit, sharegraph.Submit}).Draw(t, "kind"),
			At:      at.Draw(t, "at"),
			Visitor: visitor.Draw(t, "visitor"), Token: token.Draw(t, "token"), ParentToken: token.Draw(t, "parent"),
			Path: path.Draw(t, "path"), Target: target.Draw(t, "target"),
		})
	}
	for i := range events {
		events[i].ID = id(i)
	}
	from := at.Draw(t, "from")
	return scenario{
		Events: events, Shuffled: rapid.Permutation(events).Draw(t, "order"), From: from, To: from + at.Draw(t, "length"),
		Filter: sharegraph.Filter{
			Goal: rapid.Ptr(target, true).Draw(t, "goal"), Path: rapid.Ptr(path, true).Draw(t, "page"), ConvertedOnly: rapid.Bool().Draw(t, "converted"),
		},
	}
})

func TestMatchesBruteForce(t *testing.T) {
	t.Parallel()
	t.Run("fixed seeds", func(t *testing.T) {
		for seed := range 500 {
			checkScenario(t, scenarios.Example(seed))
		}
	})
	t.Run("new seeds", rapid.MakeCheck(func(t *rapid.T) { checkScenario(t, scenarios.Draw(t, "scenario")) }))
}

func checkScenario(t rapid.TB, s scenario) {
	forest, whole := sharegraph.Build(s.Shuffled, sharegraph.Range{From: s.From, To: s.To}), sharegraph.Build(s.Shuffled, always)
	want := sharegraphtest.Count(s.Events, s.From, s.To, s.Filter)
	if got := sharegraphtest.Expand(forest.Count(s.Filter)); !reflect.DeepEqual(want, got) {
		t.Fatalf("report of %+v (-want +got):\n%s", s, cmp.Diff(want, got))
	}

	var tokens []string
	for _, e := range s.Events {
		if e.Kind == sharegraph.Share && e.Token != "" {
			tokens = append(tokens, e.Token)
		}
		if e.Kind != sharegraph.Submit {
			continue
		}
		chain := sharegraph.Chain{Links: sharegraphtest.Chain(s.Events, e)}
		if extra := len(chain.Links) - sharegraph.MaxChainLinks; extra > 0 {
			chain = sharegraph.Chain{Links: slices.Delete(chain.Links, 1, 1+extra), Omitted: extra}
		}
		if got := whole.Chain(e.ID); got.Omitted != chain.Omitted || !slices.Equal(got.Links, chain.Links) {
			t.Fatalf("chain of %+v in %+v = %+v, want %+v", e, s, got, chain)
		}
	}

	slices.Sort(tokens)
	placed := tokensOf(sharegraphtest.Expand(whole.Count(sharegraph.Filter{})).Trees)
	slices.Sort(placed)
	if tokens = slices.Compact(tokens); !slices.Equal(placed, tokens) {
		t.Fatalf("the trees hold %v, want each of %v once", placed, tokens)
	}
}

func tokensOf(trees []sharegraphtest.Tree) []string {
	var tokens []string
	for _, tree := range trees {
		tokens = append(append(tokens, tree.Token), tokensOf(tree.Children)...)
	}
	return tokens
}
