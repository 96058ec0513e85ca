package sharegraph

import (
	"cmp"
	"slices"
)

// Order is the order of a List. Its values are the API's.
type Order string

// The orders. Each breaks its ties by token.
const (
	// ByReach is by falling reach, then earliest first.
	ByReach Order = "REACH"
	// ByConversions is by falling chain conversions, and then as ByReach.
	ByConversions Order = "CONVERSIONS"
	// Newest is latest first.
	Newest Order = "NEWEST"
)

// Orders lists every Order.
var Orders = []Order{ByReach, ByConversions, Newest}

// List holds nodes in an Order. It makes a Node only when asked, so that a page of a
// long list is cheap.
type List struct {
	report *Report
	ranks  []rank
}

// rank copies what a sort compares, which then seldom has to look elsewhere.
type rank struct {
	// The highest weight comes first, then the earliest time.
	weight, at int64
	share      int32
}

func (r *Report) weight(share int32, order Order) int64 {
	switch c := &r.counts[share]; order {
	case Newest:
		return r.forest.links.sharedAt(share)
	case ByConversions:
		return int64(c.chainConversions)<<32 | int64(c.reach)
	default:
		return int64(c.reach)
	}
}

func (r *Report) sorted(shares []int32, order Order) List {
	links := &r.forest.links
	ranks := make([]rank, len(shares))
	for i, share := range shares {
		ranks[i] = rank{r.weight(share, order), links.sharedAt(share), share}
	}
	slices.SortFunc(ranks, func(a, b rank) int {
		switch {
		case a.weight != b.weight:
			return cmp.Compare(b.weight, a.weight)
		case a.at != b.at:
			return cmp.Compare(a.at, b.at)
		}
		return links.compare(a.share, b.share)
	})
	return List{r, ranks}
}

// Len returns the number of nodes.
func (l List) Len() int {
	return len(l.ranks)
}

// Page returns up to limit nodes, after skipping offset. A negative argument counts
// as zero.
func (l List) Page(offset, limit int) []Node {
	ranks := l.ranks[min(max(offset, 0), len(l.ranks)):]
	nodes := make([]Node, min(max(limit, 0), len(ranks)))
	for i := range nodes {
		nodes[i] = l.report.node(ranks[i].share)
	}
	return nodes
}
