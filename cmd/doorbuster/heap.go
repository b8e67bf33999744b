package main

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// Between two collections the heap may grow by heapRoom, or by heapGrowth percent of what is live if that is more.
	heapRoom   = 48 << 20
	heapGrowth = 40

	paceEvery = 100 * time.Millisecond
	leastLive = 4 << 20 // Go goes by this until it has collected once
)

// paceCollector never returns. It makes the garbage collector run less often on a small heap, and keeps a large
// one from doubling. A shop's live heap is a few MiB, so under load it would run many times a second, and scan
// every connection's stack each time. Raising GOGC instead would multiply the heap of a flood too.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	scanned := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/globals:bytes"}}
	for set := 0; ; time.Sleep(paceEvery) {
		metrics.Read(scanned)
		var live uint64
		for _, sample := range scanned {
			live += sample.Value.Uint64()
		}
		if percent := int(max(heapGrowth, 100*heapRoom/max(live, leastLive))); percent != set {
			debug.SetGCPercent(percent)
			set = percent
		}
	}
}
