package store

import "time"

// longestQueue is longer than any real one: a node whose clock is ahead must not stop the others for as long as it is wrong.
const longestQueue = time.Minute

// TakeTurn books the next free stretch of time in a leaky bucket, and returns when it starts.
func (db *DB) TakeTurn(bucket string, length time.Duration) (start time.Time, err error) {
	read := plain("SELECT free_at FROM paces WHERE bucket = ?"+db.forUpdate, bucket).scanning(millis{&start})
	err = db.readThenWrite(read, func() ([]statement, error) {
		if now := time.Now(); start.Before(now) || start.Sub(now) > longestQueue {
			start = now
		}
		return []statement{
			plain("INSERT INTO paces (bucket, free_at) VALUES (?, ?)"+db.orReplace([]string{"free_at"}), bucket, start.Add(length).UnixMilli()),
		}, nil
	})
	return start, err
}
