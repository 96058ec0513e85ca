package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// The garbage that may pile up is half of what is held, within these bounds.
	leastGarbageBytes = 20 << 20
	mostGarbageBytes  = 48 << 20
	// leastGCPercent keeps the collector's share of the cores small, however large the heap.
	leastGCPercent = 25
	mostGCPercent  = 300
)

// limitGarbage has Go collect sooner while the heap is large, and later while it is small. Its default lets any heap double,
// which doubles every budget of memory, and has a small one collected many times a second. Setting GOGC turns this off.
func limitGarbage(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	for ticks, current := time.Tick(50*time.Millisecond), 100; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		metrics.Read(samples)
		held := max(samples[0].Value.Uint64()+samples[1].Value.Uint64(), 1)
		garbage := min(max(held/2, leastGarbageBytes), mostGarbageBytes)
		if next := int(min(max(100*garbage/held, leastGCPercent), mostGCPercent)); next != current {
			current = next
			debug.SetGCPercent(next)
		}
	}
}
