package commit

import (
	"slices"
	"testing"
)

func TestOutageGivesItsPlacesBackToThePool(t *testing.T) {
	const places = 64
	l := &Lane{Config: Config{Limits: Limits{QueueBytes: 1, Shared: NewPool(places)}}, queue: make(chan *job, places)}
	for range places {
		j := new(job)
		j.answered.Add(1)
		l.enqueue(j)
	}
	queued := len(l.queue)
	l.drain(unreachable())
	if free := l.Limits.Shared.free.Load(); queued == 0 || free != places {
		t.Errorf("after %d commands were refused in an outage, %d of %d places are free", queued, free, places)
	}
}

func TestFloodedLanesLeavePlacesInAPool(t *testing.T) {
	pool := NewPool(64)
	var taken []int
	for range 4 {
		held := 0
		for pool.take(held) {
			held++
		}
		taken = append(taken, held)
	}
	if want := []int{32, 16, 8, 4}; !slices.Equal(taken, want) {
		t.Errorf("floods that came one after another took %v places, want %v", taken, want)
	}
}
