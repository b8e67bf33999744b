package guard

import "time"

// A Use is what one node has counted for a key since it last told the others.
// All nodes share a count and a timer for the key: the timer starts at Start
// if it has run out, gains Extend up to Longest, and takes the count with it when it ends.
type Use struct {
	Key                    Key
	Count                  int
	Start, Extend, Longest time.Duration
}

// A Total is that count and what is left of that timer, once a Use has been added.
type Total struct {
	Count int
	Left  time.Duration
}

// Share tells the other nodes of the keys that have been busy here, and learns
// their totals. What fails to be told is not told again: it only makes a limit looser.
func (t *Throttle) Share(add func(throttle string, uses []Use) ([]Total, error)) error {
	uses := t.unshared()
	if len(uses) == 0 {
		return nil
	}
	totals, err := add(t.name, uses)
	if err != nil {
		return err
	}
	for i, total := range totals {
		now, s := time.Since(t.born), t.lock(uses[i].Key)
		known, found := s.usages[uses[i].Key]
		if t.window {
			known.until, known.count = now+total.Left, max(known.count, int32(min(total.Count, maxCount))+known.unshared)
		} else {
			known.until = max(known.until, now+total.Left+time.Duration(known.unshared)*t.each)
		}
		if !found {
			s.makeRoom(now)
		}
		s.usages[uses[i].Key] = known
		s.mu.Unlock()
	}
	return nil
}

func (t *Throttle) unshared() (uses []Use) {
	for i := range t.shards {
		s := &t.shards[i]
		s.mu.Lock()
		for _, key := range s.toShare {
			known := s.usages[key]
			if known.unshared == 0 {
				continue
			}
			use := Use{Key: key, Count: int(known.unshared), Start: t.rule.Period, Longest: t.rule.Period}
			if !t.window {
				// What nodes allowed before they heard of each other is a debt, of up to a second bucketful.
				use.Start, use.Extend, use.Longest = 0, time.Duration(known.unshared)*t.each, 2*t.depth
			}
			known.unshared = 0
			s.usages[key], uses = known, append(uses, use)
		}
		s.toShare = s.toShare[:0]
		s.mu.Unlock()
	}
	return uses
}
