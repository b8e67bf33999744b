package test

import "testing"

func TestRowLockedFromOutsideStopsOnlyThoseWhoNeedIt(t *testing.T) {
	t.Parallel()
	s := mysqlShop(t)
	// One sorts before the locked row and one after: a statement that waits keeps the rows that it has passed.
	for _, sku := range []string{"a", "locked", "z"} {
		s.stock(sku, crowdStock)
	}
	outsider, err := s.database().Begin()
	check(t, err)
	defer outsider.Rollback()
	_, err = outsider.Exec("UPDATE variants SET price = price WHERE sku = 'locked'")
	check(t, err)

	// The nodes contend for the crowds' rows, so these too are often found locked.
	crowds := map[string]*crowd{"a": s.startCrowd("a"), "z": s.startCrowd("z")}
	for range 2 {
		s.atOnce(3, order("locked", 1), orderOf(Item{"a", 1}, Item{"locked", 1}), deduct("locked", 1)).want(t, refused("busy", 9))
	}
	for sku, crowd := range crowds {
		held := int64(len(crowd.stop().wantOnly(t, isCreated)[isCreated]))
		s.wantStock(t, sku, Stock{Available: crowdStock - held, Held: held})
	}
	s.wantStock(t, "locked", Stock{Available: crowdStock})

	check(t, outsider.Rollback())
	s.atOnce(5, order("locked", 1)).want(t, created(5))
}

func TestSQLiteLockedFromOutsideIsRefusedThenServed(t *testing.T) {
	t.Parallel()
	s := sqliteShop(t)
	s.stock("cap", 5)
	outsider, err := s.database().Begin()
	check(t, err)
	defer outsider.Rollback()

	s.send(order("cap", 1)).want(t, "unavailable")
	s.wantStock(t, "cap", Stock{Available: 5})

	check(t, outsider.Rollback())
	s.place(order("cap", 1))
}
