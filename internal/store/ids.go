package store

import (
	"sync"
	"time"

	"doorbuster/internal/shop"
)

// An id is 41 bits of milliseconds since idEpoch, 12 of sequence and 10 of node number.
const (
	sequenceBits = 12
	nodeBits     = 10
	idEpoch      = 1735689600000 // 2025-01-01, in milliseconds since 1970
)

// NewIDs takes the next node number, and returns a source of ids under it.
// Numbers come round again after 1,024 starts. If two nodes then make the same
// id, the primary key refuses the second, and its batch is retried with new ones.
func (db *DB) NewIDs() (func() shop.ID, error) {
	var starts int
	read := plain("SELECT starts FROM profile WHERE id = 1" + db.forUpdate).scanning(&starts)
	err := db.readThenWrite(read, func() ([]statement, error) {
		return []statement{plain("UPDATE profile SET starts = starts + 1 WHERE id = 1")}, nil
	})
	if err != nil {
		return nil, err
	}
	return idSource(shop.ID(starts%(1<<nodeBits)), time.Now), nil
}

// idSource returns ever higher ids. It counts on from the last when the clock has been
// set back, where a library would sleep, and so stop the node, until it had caught up.
func idSource(node shop.ID, now func() time.Time) func() shop.ID {
	var mu sync.Mutex
	last := node
	return func() shop.ID {
		mu.Lock()
		defer mu.Unlock()
		last = max(last+1<<nodeBits, firstID(now())|node)
		return last
	}
}

// firstID is below the id of every row made at or after t.
func firstID(t time.Time) shop.ID { return shop.ID(t.UnixMilli()-idEpoch) << (sequenceBits + nodeBits) }

// MadeAt returns when an id was made.
func MadeAt(id shop.ID) time.Time {
	return time.UnixMilli(int64(id>>(sequenceBits+nodeBits)) + idEpoch).UTC()
}
