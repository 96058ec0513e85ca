package sharegraph_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dogear/dogear/internal/engagement/sharegraph"
	"github.com/dogear/dogear/internal/engagement/sharegraph/sharegraphtest"
)

func among(tokens ...string) func(sharegraph.Link) bool {
	return func(link sharegraph.Link) bool { return slices.Contains(tokens, link.Token) }
}

func TestCount(t *testing.T) {
	t.Parallel()
	list := numbered(events{
		share(10, "u", "a", ""), visit(20, "v", "a"), share(30, "v", "b", ""), submit(40, "v", "demo"),
		share(50, "w", "c", ""), visit(60, "w", "unknown"), visit(70, "u", "a"), share(70, "u", "a", ""), submit(70, "w", "demo"),
	})
	tests := []struct {
		name     string
		from, to int64
		filter   sharegraph.Filter
		// Shares, landings, untraced landings, conversions, and the trees.
		want string
	}{
		{"everything", 0, 100, sharegraph.Filter{}, "3 1 1 1 a+$(b) c"},
		{"from is in and to is out", 20, 40, sharegraph.Filter{}, "1 1 0 0 a+(b)"},
		{"an old share gets a new conversion", 40, 41, sharegraph.Filter{}, "0 0 0 1 a$(b)"},
		{"a new share lists its old root", 30, 31, sharegraph.Filter{}, "1 0 0 0 a(b)"},
		{"own clicks and repeated shares list nothing", 60, 100, sharegraph.Filter{}, "0 0 1 0 "},
		{"the goal", 40, 41, sharegraph.Filter{Goal: new("demo")}, "0 0 0 1 a$(b)"},
		{"another goal", 40, 41, sharegraph.Filter{Goal: new("")}, "0 0 0 0 "},
		{"only trees that converted", 0, 100, sharegraph.Filter{ConvertedOnly: true}, "3 1 1 1 a+$(b)"},
		{"a page below the root", 0, 100, sharegraph.Filter{Path: new("/b")}, "3 1 1 1 a+$(b)"},
		{"a share as a head, without what lies above it", 0, 100, sharegraph.Filter{Heads: among("b", "c")}, "3 1 1 1 b c"},
		{"no head under another", 0, 100, sharegraph.Filter{Heads: among("a", "b")}, "3 1 1 1 a+$(b)"},
		{"a head is not listed for what happened above it", 40, 41, sharegraph.Filter{Heads: among("b")}, "0 0 0 1 "},
		{"quiet trees", 0, 1, sharegraph.Filter{Heads: among("c"), WithQuiet: true}, "0 0 0 0 c"},
	}
	for _, tt := range tests {
		r := sharegraphtest.Expand(sharegraph.Build(list, sharegraph.Range{From: tt.from, To: tt.to}).Count(tt.filter))
		if got := fmt.Sprintf("%d %d %d %d %s", r.Shares, r.Landings, r.UntracedLandings, r.Conversions, sketch(r.Trees)); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}

	quiet := sharegraph.Build(list, sharegraph.Range{To: 1}).Count(sharegraph.Filter{})
	if node, ok := quiet.Node("b"); !ok || node.Level != 2 || node.SharedAt != 30 {
		t.Errorf("Node of an unlisted tree = %+v, %v", node, ok)
	}
	if _, ok := quiet.Node("unknown"); ok {
		t.Error("found a node for a token that nobody shared")
	}
}

func TestPage(t *testing.T) {
	t.Parallel()
	roots := countAll(numbered(events{share(1, "u", "a", ""), share(2, "u", "b", ""), share(3, "u", "c", "")})).Roots(sharegraph.ByReach)
	for _, tt := range []struct {
		offset, limit int
		want          string
	}{{0, 2, "ab"}, {2, 2, "c"}, {3, 2, ""}, {math.MaxInt, 1, ""}, {1, math.MaxInt, "bc"}, {-1, 1, "a"}, {0, -1, ""}} {
		got := ""
		for _, node := range roots.Page(tt.offset, tt.limit) {
			got += node.Token
		}
		if got != tt.want {
			t.Errorf("Page(%d, %d) = %q, want %q", tt.offset, tt.limit, got, tt.want)
		}
	}
}

// BenchmarkFirstPage gives each event strings of its own, as a database driver does.
func BenchmarkFirstPage(b *testing.B) {
	const shares, landings, submits, visitors, span = 100_000, 300_000, 40_000, 300_000, 90 * 86_400_000
	random := rand.New(rand.NewPCG(1, 2))
	kinds := random.Perm(shares + landings + submits)
	list := make(events, len(kinds))
	for i, n := range kinds {
		at, visitor := random.Int64N(span), fmt.Sprintf("%036d", random.IntN(visitors))
		switch {
		case n < shares:
			list[i] = share(at, visitor, fmt.Sprintf("%012d", n), "")
		case n < shares+landings:
			list[i] = visit(at, visitor, fmt.Sprintf("%012d", random.IntN(shares)))
		default:
			list[i] = submit(at, visitor, "demo")
		}
	}
	numbered(list)
	b.ReportAllocs()
	for b.Loop() {
		if page := countAll(list).Roots(sharegraph.ByReach).Page(0, 50); len(page) != 50 {
			b.Fatalf("got %d trees", len(page))
		}
	}
}
