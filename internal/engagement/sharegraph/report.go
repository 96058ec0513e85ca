package sharegraph

import "slices"

// Filter narrows a Report. Its zero value narrows nothing.
type Filter struct {
	// Goal leaves out the conversions of other goals, as if they had not happened.
	Goal *string
	// Path lists only the trees that hold a share of that page, made at any time.
	// It changes no count, the totals included.
	Path *string
	// ConvertedOnly lists only the trees with a conversion in the range. It changes no count either.
	ConvertedOnly bool
	// Heads, unless nil, lists the shares that it accepts in place of the roots, but not
	// one that lies under another. It changes no count.
	Heads func(Link) bool
	// MadeBy, unless nil, accepts shares by the time and id of their events. It narrows the list as Heads does,
	// and the totals to those shares with their own landings and conversions. Each tree keeps its counts.
	MadeBy func(at int64, id [16]byte) bool
	// WithQuiet also lists the trees in which nothing happened in the range.
	WithQuiet bool
}

// Report is a Forest counted under a Filter. It is safe for concurrent use.
type Report struct {
	// Shares counts the tokens first shared in the range.
	Shares int64
	// Landings leaves out UntracedLandings, and authors' visits to their own links.
	Landings         int64
	UntracedLandings int64
	// Conversions counts the form submits that are credited to a share.
	Conversions int64

	forest *Forest
	counts []counts
	listed []int32
}

type counts struct {
	landings, reach, conversions, chainConversions int32
}

// Count sums the trees.
func (f *Forest) Count(filter Filter) *Report {
	n := f.links.len()
	r := &Report{forest: f, counts: make([]counts, n)}
	inTotals := func(share int32) bool {
		return filter.MadeBy == nil || filter.MadeBy(f.links.sharedAt(share), f.links.events[share].id)
	}
	if filter.MadeBy == nil {
		r.UntracedLandings = f.untraced
	}
	for _, c := range f.conversions {
		if filter.Goal == nil || f.goals.texts[c.goal] == *filter.Goal {
			r.counts[c.share].conversions++
		}
	}

	// Both say it of a share or of any under it.
	hasNewShare, hasPath := make([]bool, n), make([]bool, n)
	for share := range index(n) {
		r.counts[share].landings = f.landings[share]
		hasNewShare[share], hasPath[share] = f.counted.has(f.links.sharedAt(share)), filter.Path == nil || f.links.link(share).Path == *filter.Path
		if !inTotals(share) {
			continue
		}
		r.Landings, r.Conversions = r.Landings+int64(r.counts[share].landings), r.Conversions+int64(r.counts[share].conversions)
		if hasNewShare[share] {
			r.Shares++
		}
	}
	for _, share := range f.leavesFirst {
		c := &r.counts[share]
		c.reach += c.landings
		c.chainConversions += c.conversions
		if parent := f.parent[share]; parent != none {
			r.counts[parent].reach += c.reach
			r.counts[parent].chainConversions += c.chainConversions
			hasNewShare[parent] = hasNewShare[parent] || hasNewShare[share]
			hasPath[parent] = hasPath[parent] || hasPath[share]
		}
	}
	heads := f.heads(func(share int32) bool {
		return inTotals(share) && (filter.Heads == nil || filter.Heads(f.links.link(share)))
	})
	r.listed = slices.DeleteFunc(heads, func(share int32) bool {
		c := &r.counts[share]
		active := filter.WithQuiet || hasNewShare[share] || c.reach > 0
		return !hasPath[share] || c.chainConversions == 0 && (filter.ConvertedOnly || !active)
	})
	return r
}

// heads returns the topmost of the shares that accept takes.
func (f *Forest) heads(accept func(share int32) bool) (heads []int32) {
	covered := make([]bool, f.links.len())
	for _, share := range slices.Backward(f.leavesFirst) {
		if parent := f.parent[share]; parent != none && covered[parent] {
			covered[share] = true
		} else if accept(share) {
			covered[share], heads = true, append(heads, share)
		}
	}
	return heads
}

// Paths returns every page that was shared, once.
func (f *Forest) Paths() []string { return slices.Clone(f.links.paths.texts) }

// Roots returns the trees with a share, a landing or a conversion in the range.
// Each call sorts them anew.
func (r *Report) Roots(order Order) List {
	return r.sorted(r.listed, order)
}

// Node finds a share by its token, whether or not its tree is listed.
func (r *Report) Node(token string) (Node, bool) {
	share := r.forest.links.byToken.find(keyOf(token))
	if share == none {
		return Node{}, false
	}
	return r.node(share), true
}

// Node is a share with its counts in a Report's range.
type Node struct {
	Link
	// Level is 1 for a root, 2 for its children, and so on.
	Level int
	// ChildCount is the length of Children, without the cost of sorting them.
	ChildCount  int
	Landings    int64
	Conversions int64
	// Reach and ChainConversions sum those two over the node and all under it.
	Reach            int64
	ChainConversions int64

	report *Report
	share  int32
}

func (r *Report) node(share int32) Node {
	f, c := r.forest, r.counts[share]
	return Node{
		Link:             f.links.link(share),
		Level:            int(f.level[share]),
		ChildCount:       len(f.children.of(share)),
		Landings:         int64(c.landings),
		Conversions:      int64(c.conversions),
		Reach:            int64(c.reach),
		ChainConversions: int64(c.chainConversions),
		report:           r,
		share:            share,
	}
}

// Children returns all of the node's children, also those made outside the range.
// Each call sorts them anew.
func (n Node) Children(order Order) List {
	return n.report.sorted(n.report.forest.children.of(n.share), order)
}
