package app

import "doorbuster/internal/commit"

// LaneStats is what one lane holds now, and has done since the shop opened.
type LaneStats = commit.Stats

// LaneStats returns a snapshot of each lane on this node, always in the same order.
func (a *App) LaneStats() []LaneStats {
	stats := make([]LaneStats, len(a.lanes))
	for i, lane := range a.lanes {
		stats[i] = lane.Stats()
	}
	return stats
}
