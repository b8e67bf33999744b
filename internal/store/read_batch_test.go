package store

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"doorbuster/internal/shop"
	"doorbuster/test/support/testdb"
)

func openForReads(t *testing.T, dbURL string) *DB {
	db, err := Open(t.Context(), dbURL, testdb.SecretKey)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func TestBatchedReadsSeeWhatTheirCallerJustWrote(t *testing.T) {
	testdb.Each(t, func(t *testing.T, dbURL string) {
		db := openForReads(t, dbURL)
		const shared, writes = shop.TallyKey("shared"), 150
		var committed atomic.Int64
		var all sync.WaitGroup
		all.Go(func() {
			defer committed.Store(-1)
			for n := int64(1); n <= writes; n++ {
				if err := db.write(tallies.upsert(&db.dialect, &shop.Tally{Key: shared, Count: n})); err != nil {
					t.Error(err)
					return
				}
				committed.Store(n)
			}
		})
		for reader := range 32 {
			all.Go(func() {
				for before := int64(0); before >= 0; before = committed.Load() {
					found, err := tallies.getAll(t.Context(), db, []shop.TallyKey{shared, shop.TallyKey(fmt.Sprint("missing", reader))})
					if err != nil || len(found) > 1 || before > 0 && (found[shared] == nil || found[shared].Count < before) {
						t.Errorf("after commit %d a read gave %v, %v", before, found[shared], err)
						return
					}
					if row := found[shared]; row != nil {
						row.Count = 0 // which no other reader may see
					}
				}
			})
		}
		all.Wait()
	})
}

func TestReadsThatWaitShareOneQuery(t *testing.T) {
	db := openForReads(t, testdb.SQLite(t))
	good, bad := &shop.Shopper{ID: "good"}, &shop.Shopper{ID: "bad"}
	if err := db.write(shoppers.insert(good, bad), plain("UPDATE shoppers SET cart = '{' WHERE id = 'bad'")); err != nil {
		t.Fatal(err)
	}
	plain := db.readers
	defer plain.Close()
	conn, err := plain.Driver().Open(sqliteURI(db.File()) + sqliteReaders)
	if err != nil {
		t.Fatal(err)
	}
	var queries int
	db.readers = sql.OpenDB(spy{conn, func(string, []any) { queries++ }})
	db.frequent = db.readers

	// While it counts as running, reads only join.
	batcher := &readBatcher[shop.ShopperID, shop.Shopper]{db: db, table: shoppers, running: true}
	results := map[shop.ShopperID]*readResult[shop.Shopper]{"good": {}, "bad": {}, "missing": {}}
	var batch *readBatch[shop.ShopperID, shop.Shopper]
	for id, result := range results {
		batch = batcher.join([]shop.ShopperID{id, id}, result)
	}
	batcher.serve()
	<-batch.done
	if r := results["good"]; batch.err != nil || queries != 1 || r.err != nil || len(r.rows) != 1 || len(results["missing"].rows) != 0 {
		t.Errorf("%d queries gave %v, and the sound row is %+v", queries, batch.err, r)
	}
	if results["bad"].err == nil {
		t.Error("a damaged row was read without an error")
	}

	gone, cancel := context.WithCancel(t.Context())
	cancel()
	db.batchers.Store(batcherKey[shop.ShopperID, shop.Shopper](shoppers.name), &readBatcher[shop.ShopperID, shop.Shopper]{db: db, table: shoppers, running: true})
	if _, err := shoppers.get(gone, db, "good", nil); err == nil {
		t.Error("a caller who had gone was kept waiting for nothing")
	}
}
