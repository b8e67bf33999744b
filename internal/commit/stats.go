package commit

import (
	"sync"
	"sync/atomic"
	"time"

	"doorbuster/internal/guard"
)

// recentFor is the shortest time that Stats.RecentP99 looks back. The longest is twice that.
const recentFor = time.Second

// Stats is what a lane holds now, and has done since it started. Times in
// histograms are seconds. Subtract two snapshots for the figures of any period.
type Stats struct {
	Name             string
	Queued, Capacity int

	Full, TimedOut uint64 // commands refused: at a full or limited queue, and after waiting too long in it
	Transactions   uint64 // attempts at a batch
	LockTimeouts   uint64 // attempts that gave up waiting for a row
	FailedBatches  uint64

	Wait       Histogram // of each command, until its batch began
	Latency    Histogram // of each command, until its batch ended or it timed out
	BatchSize  Histogram
	CommitTime Histogram // of each batch, retries included
	LockWait   Histogram // of each attempt, to lock and load its rows

	RecentP99 time.Duration // of Latency; 0 in an idle lane

	Adaptive guard.LimitStats // zero in a lane without a Target
}

// A meter keeps a lane's Stats. The clock and the mutex are touched per batch, not per command.
type meter struct {
	full atomic.Uint64

	mu           sync.Mutex
	stats        Stats
	older, newer Histogram // Latency as it stood at the last two turns
	turnedAt     time.Time
}

func (m *meter) start() {
	const firstSeconds = 1.0 / 16000
	seconds := Histogram{First: firstSeconds}
	m.stats = Stats{Wait: seconds, Latency: seconds, CommitTime: seconds, LockWait: seconds, BatchSize: Histogram{First: 1}}
}

// Stats returns a snapshot. It is cheap enough to take many times a second.
func (l *Lane) Stats() Stats {
	m := &l.meter
	m.mu.Lock()
	defer m.mu.Unlock()
	m.turn(time.Now())
	stats := m.stats
	stats.Name, stats.Queued, stats.Capacity, stats.Full = l.Name, len(l.queue), l.Limits.Queue, m.full.Load()
	stats.RecentP99 = time.Duration(stats.Latency.Since(&m.older).Quantile(0.99) * float64(time.Second))
	stats.Adaptive = l.limit.Stats()
	return stats
}

func (m *meter) turn(now time.Time) {
	age := now.Sub(m.turnedAt)
	if age < recentFor {
		return
	}
	m.older, m.newer, m.turnedAt = m.newer, m.stats.Latency, now
	if age > 2*recentFor {
		m.older = m.newer
	}
}

// batch counts a batch that has just ended.
func (m *meter) batch(batch []*job, began time.Time) {
	now := time.Now()
	took := now.Sub(began).Seconds()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.turn(now)
	m.stats.BatchSize.add(float64(len(batch)))
	m.stats.CommitTime.add(took)
	for _, j := range batch {
		wait := began.Sub(j.queuedAt).Seconds()
		m.stats.Wait.add(wait)
		m.stats.Latency.add(wait + took)
	}
}

func (m *meter) count(change func(*Stats)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.stats)
}

func (m *meter) timedOut(waited time.Duration) {
	m.count(func(s *Stats) { s.TimedOut++; s.Latency.add(waited.Seconds()) })
}

func (m *meter) loaded(took time.Duration) {
	m.count(func(s *Stats) { s.Transactions++; s.LockWait.add(took.Seconds()) })
}
