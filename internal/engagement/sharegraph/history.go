package sharegraph

import (
	"slices"
	"sort"
)

// landing is a visit to a known share by someone other than its author.
type landing struct {
	moment
	visitor, share int32
}

// history answers, for a Builder, on which share a visitor had last landed at a time.
type history struct {
	landings []landing
	// byVisitor has indexes of landings, each visitor's earliest first.
	byVisitor groups
}

func newHistory(landings []landing, visitorCount int) history {
	visitors := make([]int32, len(landings))
	for i := range landings {
		visitors[i] = landings[i].visitor
	}
	h := history{landings, groupBy(visitors, visitorCount)}
	// Most visitors land once or twice, so this is much cheaper than one large sort.
	for visitor := range index(visitorCount) {
		slices.SortFunc(h.byVisitor.of(visitor), func(a, b int32) int { return landings[a].compare(landings[b].moment) })
	}
	return h
}

// lastLanding returns a share or none. A landing in the same millisecond counts,
// whatever its id.
func (h history) lastLanding(visitor int32, at int64) int32 {
	theirs := h.byVisitor.of(visitor)
	after := sort.Search(len(theirs), func(i int) bool { return h.landings[theirs[i]].at > at })
	if after == 0 {
		return none
	}
	return h.landings[theirs[after-1]].share
}
