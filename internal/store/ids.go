package store

import (
	"time"

	"github.com/sony/sonyflake/v2"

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
	flake, err := sonyflake.New(sonyflake.Settings{
		BitsSequence:  sequenceBits,
		BitsMachineID: nodeBits,
		TimeUnit:      time.Millisecond,
		StartTime:     time.UnixMilli(idEpoch),
		MachineID:     func() (int, error) { return starts % (1 << nodeBits), nil },
	})
	if err != nil {
		return nil, err
	}
	return func() shop.ID {
		id, err := flake.NextID()
		if err != nil {
			panic(err) // the clock says 2094
		}
		return shop.ID(id)
	}, nil
}

// firstID is below the id of every row made at or after t.
func firstID(t time.Time) shop.ID { return shop.ID(t.UnixMilli()-idEpoch) << (sequenceBits + nodeBits) }

// MadeAt returns when an id was made.
func MadeAt(id shop.ID) time.Time {
	return time.UnixMilli(int64(id>>(sequenceBits+nodeBits)) + idEpoch).UTC()
}
