package store

import (
	"context"
	"time"
)

// LastCommit returns when a batch was last saved, by the clock of the node that saved it.
func (db *DB) LastCommit(ctx context.Context) (at time.Time, err error) {
	err = db.readers.QueryRowContext(ctx, "SELECT COALESCE(MAX(started_at), 0) FROM batches").Scan(millis{&at})
	return at, db.fault(err)
}

// A Server is what a MySQL primary says of itself.
type Server struct {
	NotDurable error         // why a crash could lose a commit, or nil
	Ahead      time.Duration // of this machine's clock
	Replicas   int           // that follow its log asynchronously, as far as the account may see

	Members         int // online in its group; zero outside one
	MajorityTimeout int // seconds until a primary that is cut off stops blocking; zero is never
}

// Server asks a MySQL primary about itself.
func (db *DB) Server(ctx context.Context) (s Server, err error) {
	var sync durability
	var seconds float64
	asked := time.Now()
	err = db.readers.QueryRowContext(ctx, `SELECT UNIX_TIMESTAMP(NOW(6)),
		(SELECT COUNT(*) FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'), `+durabilityColumns).
		Scan(&seconds, &s.Replicas, &sync.flushLog, &sync.binlog, &sync.syncBinlog)
	if err != nil {
		return s, db.fault(err)
	}
	s.NotDurable, s.Ahead = sync.check(), time.UnixMicro(int64(seconds*1e6)).Sub(asked.Add(time.Since(asked)/2))

	err = db.readers.QueryRowContext(ctx, "SELECT @@group_replication_unreachable_majority_timeout").Scan(&s.MajorityTimeout)
	if isMySQLError(err, erUnknownVariable) {
		return s, nil
	}
	if err == nil {
		err = db.readers.QueryRowContext(ctx, "SELECT COUNT(*) FROM performance_schema.replication_group_members WHERE member_state = 'ONLINE'").Scan(&s.Members)
	}
	return s, db.fault(err)
}
