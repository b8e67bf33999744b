package store

import (
	"context"
	"time"

	"github.com/gofrs/flock"
)

// turnstilePatience bounds what a process that froze in the turnstile costs the others.
const turnstilePatience = time.Second

// A turnstile makes processes take turns at SQLite's write lock. SQLite keeps no queue:
// whoever waits polls, and would never find the lock free while a busy server takes it
// straight back. So each stands in the turnstile until it has the lock, and the one
// that has just written finds the way blocked.
type turnstile struct{ file *flock.Flock }

// pass runs take, which gets the write lock. Only fairness depends on the turnstile, so its errors stop nothing.
func (t turnstile) pass(take func() error) error {
	if in, err := t.file.TryLock(); !in && err == nil {
		ctx, cancel := context.WithTimeout(context.Background(), turnstilePatience)
		defer cancel()
		_, _ = t.file.TryLockContext(ctx, time.Millisecond)
	}
	defer func() { _ = t.file.Unlock() }()
	return take()
}
