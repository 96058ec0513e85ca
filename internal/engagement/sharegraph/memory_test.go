package sharegraph_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/engagement/sharegraph"
)

func heapBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// It measures the heap, so it runs before the parallel tests.
func TestBytesCoversWhatIsHeld(t *testing.T) {
	name := func(i int) string { return fmt.Sprintf("%022d", i) }
	onPage := func(i int, path string) sharegraph.Event {
		return sharegraph.Event{Kind: sharegraph.Share, Visitor: name(i), Token: name(i), Path: path}
	}
	for _, tt := range []struct {
		name     string
		event    func(i int) sharegraph.Event
		mostEach int
	}{
		{"shares", func(i int) sharegraph.Event { return onPage(i, fmt.Sprint("/", i%100)) }, 210},
		{"shares of long, unique paths", func(i int) sharegraph.Event { return onPage(i, strings.Repeat("/", 500)+name(i)) }, 820},
		{"submits", func(i int) sharegraph.Event { return submit(1, name(i), "demo") }, 80},
		{"landings of someone who shared", func(int) sharegraph.Event { return visit(1, "v", "a") }, 50},
		{"landings of those who did nothing else", func(i int) sharegraph.Event { return visit(1, name(i), "a") }, 0},
	} {
		before, b := heapBytes(), sharegraph.NewBuilder(always)
		b.Add(new(share(0, "u", "a", "")))
		b.Add(new(share(0, "v", "b", "")))
		for i := range large {
			b.Add(new(tt.event(i)))
		}
		building, said := (heapBytes()-before)/large, b.Bytes()/large
		roots := b.Finish().Count(sharegraph.Filter{}).Roots(sharegraph.ByReach)
		counted := (heapBytes() - before) / large
		if roots.Len() < 2 || max(building, counted) > said || said > tt.mostEach {
			t.Errorf("%s: %d bytes each to build and %d to count, where it says %d, of %d allowed", tt.name, building, counted, said, tt.mostEach)
		}
	}
}
