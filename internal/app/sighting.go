package app

import (
	"sync"
	"time"

	"doorbuster/internal/store"
)

// What nodes note for Doctor, which may run in another process.
const (
	sawStripeWebhook = "stripe webhook"
	sawBadSignature  = "bad stripe signature"
	sawProxy         = "untrusted proxy"

	sightEvery = time.Minute
)

// sightings keeps a flood of one thing from costing more than a write a minute.
type sightings struct{ savedAt sync.Map }

func (a *App) sight(what, detail string) {
	now := time.Now()
	last, known := a.sightings.savedAt.LoadOrStore(what, now)
	if known && (now.Sub(last.(time.Time)) < sightEvery || !a.sightings.savedAt.CompareAndSwap(what, last, now)) {
		return
	}
	if err := a.db.Sight(store.Sighting{What: what, At: now, Detail: detail}); err != nil {
		a.log.Debug("a sighting was not saved", "what", what, "error", err)
	}
}

// SawProxy notes an address that forwards others' requests, and is not trusted to.
func (a *App) SawProxy(address string) { a.sight(sawProxy, address) }
