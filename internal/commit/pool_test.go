package commit

import (
	"slices"
	"testing"
)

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
