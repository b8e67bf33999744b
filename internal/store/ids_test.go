package store

import (
	"testing"
	"time"

	"doorbuster/internal/shop"
)

func TestIDsKeepRisingWhenTheClockIsSetBack(t *testing.T) {
	const node = 1<<nodeBits - 1
	start := time.UnixMilli(1_800_000_000_000)
	now, last := start, shop.ID(0)
	next := idSource(node, func() time.Time { return now })
	for _, step := range []time.Duration{0, -time.Hour, time.Second} {
		now = start.Add(step)
		for range 3 << sequenceBits {
			id := next()
			if id <= last || id%(1<<nodeBits) != node {
				t.Fatalf("at %s, %d came after %d", step, id, last)
			}
			last = id
		}
	}
	if late := MadeAt(last).Sub(now); late != 2*time.Millisecond {
		t.Errorf("the last id is dated %s after the clock", late)
	}
}
