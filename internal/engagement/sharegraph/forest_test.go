package sharegraph_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/engagement/sharegraph"
	"github.com/dogear/dogear/internal/engagement/sharegraph/sharegraphtest"
)

type events = []sharegraph.Event

func id(n int) (id [16]byte) {
	binary.BigEndian.PutUint64(id[8:], uint64(n))
	return id
}

func share(at int64, visitor, token, parent string) sharegraph.Event {
	return sharegraph.Event{Kind: sharegraph.Share, At: at, Visitor: visitor, Token: token, ParentToken: parent, Path: "/" + token}
}

func visit(at int64, visitor, token string) sharegraph.Event {
	return sharegraph.Event{Kind: sharegraph.Visit, At: at, Visitor: visitor, Token: token}
}

func submit(at int64, visitor, goal string) sharegraph.Event {
	return sharegraph.Event{Kind: sharegraph.Submit, At: at, Visitor: visitor, Target: goal}
}

// numbered gives the events ids that rise in the order written.
func numbered(list events) events {
	for i := range list {
		list[i].ID = id(i)
	}
	return list
}

var always = sharegraph.Range{From: math.MinInt64, To: math.MaxInt64}

func countAll(list events) *sharegraph.Report {
	return sharegraph.Build(list, always).Count(sharegraph.Filter{})
}

// sketch writes a tree as its token, a + for each landing, a $ for each conversion,
// and its children in brackets.
func sketch(trees []sharegraphtest.Tree) string {
	var parts []string
	for _, tree := range trees {
		part := tree.Token + strings.Repeat("+", int(tree.Landings)) + strings.Repeat("$", int(tree.Conversions))
		if tree.Children != nil {
			part += "(" + sketch(tree.Children) + ")"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestBuild(t *testing.T) {
	t.Parallel()
	a, b := share(1, "u", "a", ""), share(2, "v", "b", "")
	tests := []struct {
		name   string
		events events
		want   string
	}{
		{"no events", nil, ""},
		{"landings count events", events{a, visit(3, "w", "a"), visit(4, "w", "a")}, "a++"},
		{"an own-link click decides nothing", events{a, visit(2, "u", "a"), share(3, "u", "c", ""), submit(4, "u", "")}, "a c"},
		{"an own-link click hides no landing", events{a, visit(1, "v", "a"), b, visit(3, "v", "b"), submit(4, "v", "")}, "a+$(b)"},
		{"an untraced landing hides no landing", events{a, visit(2, "w", "a"), visit(3, "w", "x"), share(4, "w", "c", "")}, "a+(c)"},
		{"the earlier claimant is the author", events{share(2, "v", "a", ""), a, visit(3, "v", "a"), visit(3, "v", "a"), visit(3, "u", "a")}, "a++"},
		{"the smaller id claims first", events{a, share(1, "v", "a", ""), visit(3, "v", "a")}, "a+"},
		{"the last landing is the parent", events{a, b, visit(3, "w", "a"), visit(4, "w", "b"), share(5, "w", "c", "a")}, "a+ b+(c)"},
		{"the larger id lands last", events{a, b, visit(3, "w", "b"), visit(3, "w", "a"), submit(5, "w", "")}, "a+$ b+"},
		{"a later landing decides nothing", events{a, b, submit(2, "v", ""), visit(3, "v", "a")}, "a+ b"},
		{"a landing at the same time counts, despite its id", events{a, b, submit(2, "v", ""), visit(2, "v", "a")}, "a+$(b)"},
		{"the named parent stands in", events{a, share(2, "v", "b", "a")}, "a(b)"},
		{"a named parent must be another known share", events{share(1, "u", "a", "a"), share(2, "v", "b", "x")}, "a b"},
		{"a later claim names no parent", events{a, b, share(3, "v", "b", "a")}, "a b"},
		{"a cycle's earliest share is its root", events{a, b, visit(0, "u", "b"), visit(0, "v", "a")}, "a+(b+)"},
		{"then its smallest token", events{share(1, "v", "b", "a"), share(1, "u", "a", "b")}, "a(b)"},
		{"an early share off the cycle is no root", events{share(0, "w", "c", "b"), share(1, "u", "a", "b"), share(2, "v", "b", "a")}, "a(b(c))"},
		{"reach, then time, then token", events{share(1, "u", "d", ""), share(2, "u", "c", ""), b, share(3, "u", "e", ""), visit(4, "w", "e")}, "e+ d b c"},
		{"a share needs a token", events{share(1, "u", "", ""), b, visit(2, "w", "")}, "b"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			list := numbered(tt.events)
			for range 2 {
				if got := sketch(sharegraphtest.Expand(countAll(list)).Trees); got != tt.want {
					t.Errorf("got %q, want %q", got, tt.want)
				}
				slices.Reverse(list)
			}
		})
	}
}

const large = 100_000

func TestLongChain(t *testing.T) {
	t.Parallel()
	for _, closed := range []bool{false, true} {
		var list events
		for i := range large {
			at, next := int64(i), fmt.Sprint("v", i+1)
			list = append(list, share(at, fmt.Sprint("v", i), fmt.Sprint("t", i), ""), visit(at, next, fmt.Sprint("t", i)))
		}
		if closed {
			list[0].ParentToken = fmt.Sprint("t", large-1)
		}
		list = numbered(append(list, submit(large, fmt.Sprint("v", large), "demo")))
		forest := sharegraph.Build(list, always)
		report := forest.Count(sharegraph.Filter{})

		roots := report.Roots(sharegraph.ByReach).Page(0, 2)
		if len(roots) != 1 || roots[0].Token != "t0" || roots[0].Reach != large || roots[0].ChainConversions != 1 {
			t.Fatalf("closed %v: roots = %+v", closed, roots)
		}
		if leaf, _ := report.Node("t99999"); leaf.Level != large || leaf.Conversions != 1 {
			t.Errorf("closed %v: leaf = %+v", closed, leaf)
		}
		chain := forest.Chain(list[len(list)-1].ID)
		if l := chain.Links; len(l) != 10 || chain.Omitted != large-10 || l[0].Token != "t0" || l[1].Token != "t99991" || l[9].Token != "t99999" {
			t.Errorf("closed %v: chain = %+v", closed, chain)
		}
	}
}

// One author with many landings and many shares is quadratic if each share scans them.
func TestWideStar(t *testing.T) {
	t.Parallel()
	list := events{share(0, "u", "hub", ""), visit(large, "w", "t7")}
	for i := range large {
		list = append(list, visit(int64(i), "v", "hub"), share(int64(i), "v", fmt.Sprint("t", i), ""))
	}
	hub, _ := countAll(numbered(list)).Node("hub")
	if hub.ChildCount != large || hub.Reach != large+1 {
		t.Fatalf("hub = %+v", hub)
	}
	if page := hub.Children(sharegraph.ByReach).Page(0, 50); len(page) != 50 || page[0].Token != "t7" || page[1].Token != "t0" {
		t.Errorf("first page starts with %+v", page[:2])
	}
}
