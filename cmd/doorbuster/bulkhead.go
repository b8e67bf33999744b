package main

import (
	"time"

	"doorbuster/internal/app"
)

// bulkheadFlags say how much of the process and the database each lane may take.
type bulkheadFlags struct {
	LaneQueue       map[string]int `mapsep:"," help:"How many commands may wait in a lane: 16384 unless set. The lanes are ${lanes}." placeholder:"LANE=N"`
	LaneConnections map[string]int `mapsep:"," help:"The most MySQL connections of a lane: 17 unless set. One commits, and the rest wait for rows that are locked elsewhere." placeholder:"LANE=N"`
	LaneTarget      time.Duration  `help:"The p99 that a lane keeps to by refusing what it cannot answer in time: 1s unless set." placeholder:"DURATION"`
	DBConnections   int            `name:"db-connections" help:"The most connections for reads: 16 to MySQL unless set, and one for each core, at least 4, to SQLite." placeholder:"N"`
}

func (f bulkheadFlags) bulkheads() app.Bulkheads {
	return app.Bulkheads{Queues: f.LaneQueue, Connections: f.LaneConnections, Target: f.LaneTarget, Readers: f.DBConnections}
}
