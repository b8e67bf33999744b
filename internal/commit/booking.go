package commit

import "sync/atomic"

// Bookings say ahead of time whether a lane has room, for callers who answer
// before they submit. A booking counts until its command is answered, so a
// burst of them cannot all be promised the same free place.
type Bookings struct{ open atomic.Int64 }

// Take books a place for a command of a size, or refuses as the full lane would. After nil, Release must follow.
func (b *Bookings) Take(l *Lane, size int) error {
	waiting := max(len(l.queue), int(b.open.Add(1))-1)
	if l.limit.Admit(waiting) && waiting < l.Limits.Queue && l.bytes.Load()+int64(size) <= l.Limits.QueueBytes && l.Limits.Shared.allows(waiting) {
		return nil
	}
	b.Release()
	l.meter.full.Add(1)
	return busy()
}

// Release ends a booking.
func (b *Bookings) Release() { b.open.Add(-1) }
