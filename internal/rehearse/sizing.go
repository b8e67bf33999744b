package rehearse

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"
)

const (
	// worthWaiting is how long an order may wait in the queue before a quick refusal is kinder.
	worthWaiting = time.Second
	// admittedShare of the measured rate leaves room for bursts, and for payments and expiry.
	admittedShare = 0.7
	// poolHeadroom is for reads that are slower under load than at rest.
	poolHeadroom = 2

	leastQueue, leastPool, mostPool = 256, 4, 1000
	readSamples                     = 21

	// leastOrders is how many orders it takes for a rate to mean something.
	leastOrders = 50
)

// Advice is one setting, and the arithmetic that gives it.
type Advice struct {
	Setting, Arithmetic string
}

// Advise sizes a shop by Little's law: what is under way is the rate times how
// long each takes. read is the time of one read of the database.
func Advise(r Result, read time.Duration) []Advice {
	orders, requests := r.OrdersPerSecond(), float64(r.Requests)/r.Took.Seconds()
	up := func(n float64) int { return int(math.Ceil(n)) }
	queue := up(orders * worthWaiting.Seconds())
	reading := up(requests * read.Seconds() * poolHeadroom)
	proxied := up(requests * r.P99.Seconds())
	admitted := int(orders * admittedShare)
	return []Advice{{
		fmt.Sprintf("--lane-queue orders=%d", max(queue, leastQueue)),
		fmt.Sprintf("%.0f orders/s × %.0f s worth waiting = %d; at least %d", orders, worthWaiting.Seconds(), queue, leastQueue),
	}, {
		fmt.Sprintf("--db-connections %d", min(max(reading, leastPool), mostPool)),
		fmt.Sprintf("%.0f requests/s × %.2f ms a read × %d for headroom = %d, if each read the database; at least %d",
			requests, milliseconds(read), poolHeadroom, reading, leastPool),
	}, {
		fmt.Sprintf("Nginx keepalive %d", max(proxied, leastPool)),
		fmt.Sprintf("%.0f requests/s × %.1f ms (p99) = %d under way at once", requests, milliseconds(r.P99), proxied),
	}, {
		fmt.Sprintf("admit_per_second %d", max(admitted, 1)),
		fmt.Sprintf("%.0f orders/s × %.1f, to leave room for bursts = %d", orders, admittedShare, admitted),
	}}
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// readTime is the median time of a request that reads one row and no cache.
func (s *Sale) readTime(ctx context.Context) (time.Duration, error) {
	times := make([]time.Duration, readSamples)
	for i := range times {
		began := time.Now()
		if err := s.client.send(ctx, s.client.get("/inventory/"+string(s.SKU)), nil); err != nil {
			return 0, fmt.Errorf("time a read: %w", err)
		}
		times[i] = time.Since(began)
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}

func (r Report) advise(ctx context.Context, sale *Sale, result Result) error {
	if result.Ordered < leastOrders {
		return nil
	}
	read, err := sale.readTime(ctx)
	if err != nil {
		return err
	}
	r.printf("\nSizing, if the real shop runs as this one did:\n\n")
	for _, advice := range Advise(result, read) {
		r.printf("  %s %s\n", r.styled(bold, fmt.Sprintf("%-28s", advice.Setting)), advice.Arithmetic)
	}
	if sale.Direct {
		r.printf("\n  Shoppers cost more than these orders: rehearse without --direct to size a waiting room.\n")
	}
	return nil
}
