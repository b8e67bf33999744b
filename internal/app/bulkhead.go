package app

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"doorbuster/internal/commit"
	"doorbuster/internal/shop"
)

const (
	maxQueue       = 1 << 20
	maxConnections = 1000
)

// Bulkheads say how much each lane may take, by its name. What is not given has its default.
type Bulkheads struct {
	Queues      map[string]int // commands that may wait
	Connections map[string]int // the committer's, and one for each row that is locked elsewhere
	Readers     int            // connections for reads
	Target      time.Duration  // the p99 of each lane that requests can flood

	Shared SharedQueues // nil for a shop whose capacity is its own
}

// SharedQueues are the places that shops in one process draw on. Each kind of
// lane has its own, so that nobody's orders take the places of anybody's payments.
type SharedQueues map[string]*commit.Pool

// NewSharedQueues returns so many places for each kind of lane.
func NewSharedQueues(places int) (SharedQueues, error) {
	if places < 2 || places > maxQueue {
		return nil, shop.Invalid("--shared-queue must be from 2 to %d, not %d", maxQueue, places)
	}
	shared := SharedQueues{}
	for _, name := range LaneNames() {
		shared[name] = commit.NewPool(places)
	}
	return shared, nil
}

func (b Bulkheads) validate() error {
	if b.Target < 0 {
		return shop.Invalid("--lane-target cannot be negative")
	}
	if b.Readers < 0 || b.Readers > maxConnections {
		return shop.Invalid("--db-connections must be from 1 to %d, not %d", maxConnections, b.Readers)
	}
	return cmp.Or(validateByLane("--lane-queue", b.Queues, 1, maxQueue), validateByLane("--lane-connections", b.Connections, 2, maxConnections))
}

func validateByLane(flag string, values map[string]int, least, most int) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(LaneNames(), name) {
			return shop.Invalid("%s: there is no lane %q; the lanes are %s", flag, name, strings.Join(LaneNames(), ", "))
		}
		if values[name] < least || values[name] > most {
			return shop.Invalid("%s: %s must be from %d to %d, not %d", flag, name, least, most, values[name])
		}
	}
	return nil
}

func (b Bulkheads) limits(lane string, selfPaced bool) commit.Limits {
	limits := commit.DefaultLimits()
	limits.Queue = cmp.Or(b.Queues[lane], limits.Queue)
	limits.QueueBytes = max(limits.QueueBytes, int64(limits.Queue)*shop.SmallCommand)
	limits.Connections = cmp.Or(b.Connections[lane], limits.Connections)
	if selfPaced {
		limits.Target = 0
	} else {
		limits.Target, limits.Shared = cmp.Or(b.Target, limits.Target), b.Shared[lane]
	}
	return limits
}
