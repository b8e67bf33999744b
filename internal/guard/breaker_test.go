package guard

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"doorbuster/internal/shop"
)

var errDown = errors.New("connection refused")

func wantState(t *testing.T, b *Breaker, want State) {
	t.Helper()
	if got := b.Status(); got.State != want {
		t.Fatalf("want %s, got %+v", want, got)
	}
}

func TestBreakerOpensTriesOneCallAndCloses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		b := NewBreakers(slog.New(slog.NewTextHandler(&log, nil))).For(Dependency{Name: "gateway", Failures: 3, Pause: time.Second})
		for _, result := range []error{errDown, errDown, nil, errDown, errDown} {
			b.Record(result)
		}
		wantState(t, b, Closed)
		hanging, release := b.Bind(t.Context())
		defer release()
		b.Record(errDown)
		b.Record(nil) // of a call that began earlier
		wantState(t, b, Open)
		<-hanging.Done()

		for _, trial := range []error{errDown, nil} {
			if b.Allow() {
				t.Fatal("an open breaker allowed a call")
			}
			time.Sleep(time.Second)
			wantState(t, b, HalfOpen)
			if !b.Allow() || b.Allow() {
				t.Fatal("a half-open breaker did not allow exactly one call")
			}
			b.Record(trial)
		}
		wantState(t, b, Closed)
		if said := log.String(); strings.Count(said, "\n") != 2 || !strings.Contains(said, errDown.Error()) {
			t.Errorf("an outage should be two lines with its cause:\n%s", said)
		}
		b.Record(Hopeless(errDown))
		wantState(t, b, Open)
	})
}

func TestTrippedBreakerStaysOpenUntilReset(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all := NewBreakers(slog.New(slog.DiscardHandler))
		order := func(id shop.ID, trip bool) {
			all.Obey(func() shop.BreakerOrders {
				return shop.BreakerOrders{"smtp": {ID: id, Tripped: trip}, "redis": {ID: id, Tripped: trip}}
			})
		}
		order(1, true)
		smtp := all.For(Dependency{Name: "smtp", Failures: 1, Pause: time.Second})
		redis := all.For(Dependency{Name: "redis", Failures: 1, Unproven: true})
		time.Sleep(time.Hour)
		smtp.Record(nil)
		wantState(t, smtp, Open)
		if smtp.Allow() || smtp.Paused() == 0 {
			t.Error("a tripped breaker allowed a call")
		}

		order(2, false)
		wantState(t, smtp, Closed)
		wantState(t, redis, Open) // only its probe can show that it works
		redis.Record(nil)
		wantState(t, redis, Closed)

		smtp.Record(errDown)
		order(2, false) // an old reset is not obeyed twice
		wantState(t, smtp, Open)
		order(3, false)
		wantState(t, smtp, Closed)
	})
}
