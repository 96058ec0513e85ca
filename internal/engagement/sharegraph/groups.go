package sharegraph

import "slices"

// groups holds many lists of indexes in two allocations.
type groups struct {
	// Group k is members[starts[k]:starts[k+1]].
	starts, members []int32
}

// groupBy puts each index of keys in the group that its key, below n, names, in
// rising order. A key of none names no group.
func groupBy(keys []int32, n int) groups {
	starts := make([]int32, n+1)
	for _, key := range keys {
		if key != none {
			starts[key]++
		}
	}
	for k := range n {
		starts[k+1] += starts[k]
	}
	// Filling each group from its end leaves its start behind.
	members := make([]int32, starts[n])
	for i, key := range slices.Backward(keys) {
		if key != none {
			starts[key]--
			members[starts[key]] = index(i)
		}
	}
	return groups{starts, members}
}

func (g groups) of(key int32) []int32 {
	return g.members[g.starts[key]:g.starts[key+1]]
}

// index narrows a position, so that more of them fit the processor's cache. No report
// has the time to read the two billion events that would overflow it, or a count.
func index(i int) int32 {
	return int32(i)
}
