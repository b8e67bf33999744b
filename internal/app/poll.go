package app

import (
	"context"
	"time"
)

// pollAgain waits until it is time to look again for something that a request began to wait for at a time.
// What is quick is so seen soon, and what is slow is not asked after more than 20 times a second.
func pollAgain(ctx context.Context, began time.Time) error {
	sleep(ctx, min(2*time.Millisecond+time.Since(began)/2, 50*time.Millisecond))
	return ctx.Err()
}
