package rehearse

import (
	"slices"
	"testing"
	"time"
)

func TestAdviceFollowsFromRateAndLatency(t *testing.T) {
	result := Result{Ordered: 10_000, Selling: 5 * time.Second, Requests: 80_000, Took: 10 * time.Second, P99: 125 * time.Millisecond}
	var settings []string
	for _, advice := range Advise(result, 1500*time.Microsecond) {
		settings = append(settings, advice.Setting)
	}
	want := []string{"--lane-queue orders=2000", "--db-connections 24", "Nginx keepalive 1000", "admit_per_second 1400"}
	if !slices.Equal(settings, want) {
		t.Errorf("the advice is %q, want %q", settings, want)
	}
}
