package commit

import (
	"math"
	"testing"
)

func TestHistogramPutsEachValueUnderItsBound(t *testing.T) {
	for _, value := range []float64{0, 1, 1.2, 2, 3, 64, 65, 1024} {
		h := Histogram{First: 1}
		h.add(value)
		for i, count := range h.Counts {
			if holds := value <= h.Bound(i) && (i == 0 || value > h.Bound(i-1)); holds != (count == 1) {
				t.Errorf("bucket %d, which ends at %v, counts %v %d times", i, h.Bound(i), value, count)
			}
		}
	}
}

func TestQuantileOfAPeriodIgnoresWhatCameBefore(t *testing.T) {
	h := Histogram{First: 1}
	for range 1000 {
		h.add(1e9)
	}
	before := h
	for value := range 1000 {
		h.add(float64(value))
	}
	if got := h.Since(&before).Quantile(0.5); math.Abs(got-500) > 10 {
		t.Errorf("the median of 0 to 999 is %v", got)
	}
}
