package commit

import "math"

// Buckets is how many bounds a Histogram has. They span a factor of 2^18.
const Buckets = 37

// A Histogram counts values in buckets that each end √2 times higher than the
// last. It is a plain value: a copy is a snapshot.
type Histogram struct {
	First  float64             // where the first bucket ends
	Counts [Buckets + 1]uint64 // the last has no end
	Count  uint64
	Sum    float64
}

// Bound returns the highest value that bucket i holds.
func (h *Histogram) Bound(i int) float64 { return h.First * math.Exp2(float64(i)/2) }

func (h *Histogram) add(value float64) {
	// Squaring turns steps of √2 into the exponent of a float, which costs nothing to read.
	ratio := max(value/h.First, 1)
	fraction, bucket := math.Frexp(ratio * ratio)
	if fraction == 0.5 {
		bucket--
	}
	h.Counts[min(bucket, Buckets)]++
	h.Count++
	h.Sum += value
}

// Since returns what was counted after an earlier snapshot.
func (h *Histogram) Since(earlier *Histogram) *Histogram {
	since := &Histogram{First: h.First, Count: h.Count - earlier.Count, Sum: h.Sum - earlier.Sum}
	for i := range h.Counts {
		since.Counts[i] = h.Counts[i] - earlier.Counts[i]
	}
	return since
}

// Quantile estimates the value that a share q of the values did not pass. Of none it is 0.
func (h *Histogram) Quantile(q float64) float64 {
	rank, low := q*float64(h.Count), 0.0
	for i, count := range h.Counts {
		if count > 0 && rank <= float64(count) {
			return low + (h.Bound(i)-low)*rank/float64(count)
		}
		rank, low = rank-float64(count), h.Bound(i)
	}
	return 0
}
