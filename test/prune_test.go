package test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestOldReceiptsAndBatchIDsArePrunedAndRecentOnesKept(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 10)
		db := s.database()
		exec := func(statement string, args ...any) {
			t.Helper()
			_, err := db.Exec(statement, args...)
			check(t, err)
		}
		// A receipt's id starts with its time, in milliseconds.
		backdateLatestReceipt := func(age time.Duration) {
			exec("UPDATE receipts SET id = id - ? WHERE id = (SELECT id FROM (SELECT MAX(id) AS id FROM receipts) AS latest)", age.Milliseconds()<<22)
		}
		old, recent := order("cap", 1).keyed("old"), order("cap", 1).keyed("recent")
		s.place(old)
		backdateLatestReceipt(8 * 24 * time.Hour)
		s.place(recent)
		backdateLatestReceipt(72*time.Hour - 10*time.Minute)

		const recentBatch, oldBatches = -1, 2500 // more than one step of pruning
		rows := []string{fmt.Sprintf("(%d, %d, TRUE)", time.Now().Add(-time.Hour).UnixMilli(), recentBatch)}
		for i := range oldBatches {
			rows = append(rows, fmt.Sprintf("(%d, -2, TRUE)", time.Now().Add(-48*time.Hour-time.Duration(i)*time.Second).UnixMilli()))
		}
		exec("INSERT INTO batches (started_at, nonce, committed) VALUES " + strings.Join(rows, ","))

		s.kill()
		s.restart() // a node prunes as it starts

		var receipts, batches, highest int
		eventually(t, "the old rows are gone", func() bool {
			check(t, db.QueryRow("SELECT (SELECT COUNT(*) FROM receipts), COUNT(*), COALESCE(MAX(nonce), 0) FROM batches WHERE nonce < 0").
				Scan(&receipts, &batches, &highest))
			return receipts <= 1 && batches <= 1
		})
		if highest != recentBatch {
			t.Error("the id of a batch of an hour ago was pruned")
		}
		if !s.send(recent).want(t, isCreated).replayed() {
			t.Error("a key was forgotten in less than 72 hours")
		}
		if s.send(old).want(t, isCreated).replayed() {
			t.Error("a pruned key was replayed")
		}
	})
}
