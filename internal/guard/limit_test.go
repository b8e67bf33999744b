package guard

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// A model is a lane whose database takes a time for each batch and for each command.
type model struct {
	limit          *Limit
	perBatch, each time.Duration
	stall          time.Duration // of the next batch only

	queue     []time.Time
	latencies []time.Duration
	refused   int
	longest   int // queue
}

func newModel(perBatch, each time.Duration) *model {
	return &model{limit: NewLimit(time.Second, 16384), perBatch: perBatch, each: each}
}

func (m *model) arrive(at time.Time) {
	if m.limit.Admit(len(m.queue)) {
		m.queue = append(m.queue, at)
		m.longest = max(m.longest, len(m.queue))
	} else {
		m.refused++
	}
}

// run has commands arrive evenly for a time, and returns once all are answered.
func (m *model) run(perSecond int, duration time.Duration) {
	next, end := time.Now(), time.Now().Add(duration)
	catchUp := func() {
		for ; next.Before(end) && !next.After(time.Now()); next = next.Add(time.Second / time.Duration(perSecond)) {
			m.arrive(next)
		}
	}
	for catchUp(); len(m.queue) > 0 || next.Before(end); catchUp() {
		for len(m.queue) > 0 && time.Since(m.queue[0]) > m.limit.Patience(5*time.Second) {
			m.queue, m.refused = m.queue[1:], m.refused+1
		}
		batch, began := m.queue[:min(len(m.queue), m.limit.Room(1024))], time.Now()
		if m.queue = m.queue[len(batch):]; len(batch) == 0 {
			time.Sleep(time.Until(next))
			continue
		}
		time.Sleep(m.stall + m.perBatch + time.Duration(len(batch))*m.each)
		m.stall = 0
		catchUp()
		for _, at := range batch {
			m.latencies = append(m.latencies, time.Since(at))
		}
		m.limit.Observe(began, len(batch), func(i int) time.Time { return batch[i] })
	}
}

func (m *model) burst(t *testing.T, size int) {
	t.Helper()
	m.refused = 0
	for range size {
		m.arrive(time.Now())
	}
	if m.run(1, 0); m.refused > 0 || m.limit.Strained() {
		t.Errorf("refused %d of a burst of %d, and is left as %+v", m.refused, size, m.limit.Stats())
	}
}

func TestFloodedLaneKeepsItsPaceAndItsLatency(t *testing.T) {
	const seconds = 20
	for _, capacity := range []int{200, 1000, 10_000} {
		for _, times := range []int{2, 5, 10} {
			synctest.Test(t, func(t *testing.T) {
				m := newModel(2*time.Millisecond, time.Second/time.Duration(capacity))
				m.run(times*capacity, seconds*time.Second)
				slices.Sort(m.latencies)
				rate, p99 := len(m.latencies)/seconds, m.latencies[len(m.latencies)*99/100]
				if rate < capacity*8/10 || p99 > 2*time.Second || !m.limit.Strained() {
					t.Errorf("at %d times %d a second: served %d a second, p99 %v, %+v", times, capacity, rate, p99, m.limit.Stats())
				}
				time.Sleep(calmAfter)
				m.burst(t, capacity*8/10)
			})
		}
	}
}

func TestQueueDoesNotGrowWithTheFlood(t *testing.T) {
	const capacity = 400
	for _, times := range []int{2, 10, 40} {
		synctest.Test(t, func(t *testing.T) {
			m := newModel(2*time.Millisecond, time.Second/capacity)
			m.burst(t, capacity*8/10)
			m.burst(t, capacity*8/10)
			if m.run(times*capacity, 5*time.Second); m.longest > 2*capacity {
				t.Errorf("at %d times %d a second, %d waited", times, capacity, m.longest)
			}
		})
	}
}

func TestTwoStallsAreForgottenAfterAQuickBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newModel(5*time.Millisecond, 80*time.Microsecond)
		for _, m.stall = range []time.Duration{400 * time.Millisecond, 400 * time.Millisecond, 0} {
			m.burst(t, leastLimit+1)
		}
		m.burst(t, 8000)
	})
}

func TestStallAtTheStartOfAFloodDoesNotStretchTheTarget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const capacity, seconds = 500, 30
		m := newModel(2*time.Millisecond, time.Second/capacity)
		m.run(capacity/2, time.Second)
		m.stall, m.latencies = 1400*time.Millisecond, nil
		m.run(10*capacity, seconds*time.Second)
		slices.Sort(m.latencies)
		if rate, p95 := len(m.latencies)/seconds, m.latencies[len(m.latencies)*95/100]; rate < capacity*8/10 || p95 > 2*time.Second {
			t.Errorf("served %d a second, p95 %v, %+v", rate, p95, m.limit.Stats())
		}
	})
}

func TestStallIsNotTakenForAFlood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newModel(5*time.Millisecond, 80*time.Microsecond)
		m.run(200, time.Second)
		m.stall = 2 * time.Second
		if m.run(200, 3*time.Second); m.refused > 0 || m.limit.Strained() {
			t.Errorf("refused %d, and is left as %+v", m.refused, m.limit.Stats())
		}
	})
}

func TestEndOfAnOldBurstIsNotHeldAgainstTheNextCommand(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newModel(5*time.Millisecond, 80*time.Microsecond)
		m.stall = 1500 * time.Millisecond
		m.burst(t, firstRoom+2*leastLimit)
		time.Sleep(time.Hour)
		m.burst(t, 1)
	})
}

func TestBurstThatClearsInTimeIsNotRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newModel(5*time.Millisecond, 80*time.Microsecond)
		m.run(1, time.Minute)
		m.burst(t, 8000)
	})
}

func TestSlowDiskIsNotTakenForAFlood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newModel(800*time.Millisecond, 50*time.Microsecond)
		if m.run(20, time.Minute); m.refused > 0 || m.limit.Strained() {
			t.Errorf("refused %d, and is left as %+v", m.refused, m.limit.Stats())
		}
	})
}
