package sharegraph

// none stands where the index of a share would.
const none int32 = -1

// Forest holds every share in exactly one tree, and the landings and conversions of one range.
// It does not change once built, and is safe for concurrent use.
type Forest struct {
	counted Range
	// Shares are known by their number in links, and so in parent, root, level and landings.
	links  links
	parent []int32
	root   []int32
	level  []int32
	// children groups shares by parent.
	children groups
	// leavesFirst lists each share before its parent.
	leavesFirst []int32

	landings []int32
	// untraced counts the visits with a token that nobody shared.
	untraced    int64
	conversions []conversion
	goals       labels
	// bySubmit indexes conversions by event id, on first use.
	bySubmit func() map[[16]byte]int
}

type conversion struct {
	moment
	goal, share int32
}

// arrange breaks the cycles and derives the rest of the forest's shape from parent.
func (f *Forest) arrange() {
	n := len(f.parent)
	waiting := make([]int32, n) // children not yet listed; none once the share itself is
	for _, parent := range f.parent {
		if parent != none {
			waiting[parent]++
		}
	}
	f.leavesFirst = make([]int32, 0, n)
	climb := func(share int32) {
		for share != none && waiting[share] == 0 {
			waiting[share] = none
			f.leavesFirst = append(f.leavesFirst, share)
			if share = f.parent[share]; share != none {
				waiting[share]--
			}
		}
	}
	for share := range index(n) {
		climb(share)
	}
	// A share has one parent, so all that still wait lie on cycles.
	for share := range index(n) {
		if waiting[share] != none {
			root := f.earliestOfCycle(share)
			leaf := f.parent[root]
			f.parent[root] = none
			waiting[leaf]--
			climb(leaf)
		}
	}

	f.root, f.level = make([]int32, n), make([]int32, n)
	for i := n - 1; i >= 0; i-- {
		share := f.leavesFirst[i]
		f.root[share], f.level[share] = share, 1
		if parent := f.parent[share]; parent != none {
			f.root[share], f.level[share] = f.root[parent], f.level[parent]+1
		}
	}
	f.children = groupBy(f.parent, n)
}

func (f *Forest) earliestOfCycle(start int32) int32 {
	earliest := start
	for share := f.parent[start]; share != start; share = f.parent[share] {
		if f.links.compare(share, earliest) < 0 {
			earliest = share
		}
	}
	return earliest
}
