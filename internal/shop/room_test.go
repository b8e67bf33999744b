package shop

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

func TestShuffleGivesEveryTicketItsOwnPosition(t *testing.T) {
	for _, n := range []uint64{1, 2, 3, 64, 1000, 20_011} {
		taken := make([]bool, n)
		for x := range n {
			at := shuffled(x, n, 42)
			if taken[at] {
				t.Fatalf("of %d tickets, two have position %d", n, at)
			}
			taken[at] = true
		}
	}
}

// wantEven fails if counts are further from equal than chance allows: five standard deviations of chi-squared.
func wantEven(t *testing.T, what string, counts []int) {
	t.Helper()
	var total, chi2 float64
	for _, count := range counts {
		total += float64(count)
	}
	expected, freedom := total/float64(len(counts)), float64(len(counts)-1)
	for _, count := range counts {
		chi2 += math.Pow(float64(count)-expected, 2) / expected
	}
	if limit := freedom + 5*math.Sqrt(2*freedom); chi2 > limit {
		t.Errorf("%s: chi-squared is %.0f, and chance gives at most %.0f", what, chi2, limit)
	}
}

func TestArrivingEarlierGivesNoAdvantage(t *testing.T) {
	seeds := rand.New(rand.NewPCG(1, 2))
	const small, large, bins = 5, 200_000, 10
	pairs, first, across := make([]int, small*(small-1)), make([]int, bins), make([]int, bins*bins)
	for range 20_000 {
		seed := seeds.Uint64()
		a, b := shuffled(0, small, seed), shuffled(1, small, seed)
		pairs[a*(small-1)+(b+small-a-1)%small]++
		first[shuffled(0, large, seed)*bins/large]++
	}
	for x := range uint64(large) {
		across[x*bins/large*bins+shuffled(x, large, 7)*bins/large]++
	}
	wantEven(t, "the positions of the first two of five", pairs)
	wantEven(t, "the position of the first of many", first)
	wantEven(t, "arrival against position in one large draw", across)
}

func TestAdmissionFollowsRateAndStock(t *testing.T) {
	now := time.Unix(1_000_000, 0)
	room := &Room{Opened: true, Joined: 1000, Rules: SaleRules{EndsAt: now.Add(24 * time.Hour), WaitingRoom: &WaitingRoom{TurnSeconds: 60}}}
	run := func(d time.Duration, units int64, rate float64) (admitted int64) {
		for end := now.Add(d); now.Before(end); now = now.Add(100 * time.Millisecond) {
			admitted += room.admit(units, rate, now)
		}
		return admitted
	}
	want := func(what string, got, want int64) {
		t.Helper()
		if got != want {
			t.Errorf("%s: admitted %d, want %d", what, got, want)
		}
	}
	state := func(number int32, want QueueState) {
		t.Helper()
		if got := room.Standing(Stub{Number: number}, now).State; got != want {
			t.Errorf("ticket %d is %s, want %s", number, got, want)
		}
	}

	want("ten seconds at 10 a second, and the first burst", run(10*time.Second, 200, 10), 104)
	want("until each unit has a turn", run(40*time.Second, 200, 10), 96)
	state(1, QueueAdmitted)
	state(201, QueueWaiting)

	room.stop(QueueAllHeld, now)
	now = now.Add(time.Hour)
	state(1, QueueAllHeld)
	room.stop("", now)
	state(1, QueueAdmitted)
	want("after an hour with nothing to buy, no more than a burst", room.admit(1000, 10, now), 5)

	now = now.Add(63 * time.Second)
	state(205, QueueLapsed)
	want("one in ten seconds", run(25*time.Second, 1000, 0.1), 3)
}
