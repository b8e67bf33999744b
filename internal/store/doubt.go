package store

// A Doubt is an error that came after COMMIT was sent. The batch may be on
// disk or not, so it must be neither retried nor reported until it is settled.
type Doubt struct {
	Cause   error
	attempt attempt
}

func (d *Doubt) Error() string { return "commit in doubt: " + d.Cause.Error() }

// An attempt names one try at committing a batch. It is random rather than a
// Snowflake: were two nodes ever to share a number, one could read the other's yes.
type attempt struct{ startedAt, nonce int64 }

func (a attempt) record(committed bool) statement {
	return plain("INSERT INTO batches (started_at, nonce, committed) VALUES (?, ?, ?)", a.startedAt, a.nonce, committed)
}

// Settle finds out whether a doubtful batch committed, by trying to record that
// it did not. The batch holds the same key, so this insert waits for it to end;
// and if this one comes first, the batch can never commit.
func (db *DB) Settle(doubt *Doubt) (committed bool, err error) {
	abort := doubt.attempt.record(false)
	abort.head += " " + db.OrKeep("committed")
	if err := db.write(abort); err != nil {
		return false, err
	}
	verdict := plain("SELECT committed FROM batches WHERE started_at = ? AND nonce = ?", doubt.attempt.startedAt, doubt.attempt.nonce)
	var stored *bool
	if err := db.readThenWrite(verdict.scanning(&stored), func() ([]statement, error) { return nil, nil }); err != nil {
		return false, err
	}
	if stored == nil {
		return false, doubt
	}
	return *stored, nil
}
