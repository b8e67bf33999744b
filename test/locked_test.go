package test

import "testing"

func TestRowLockedFromOutsideStopsOnlyThoseWhoNeedIt(t *testing.T) {
	t.Parallel()
	s := mysqlShop(t)
	// One sorts before the locked row and one after: a statement that waits keeps the rows that it has passed.
	for _, sku := range []string{"a", "locked", "z"} {
		s.stock(sku, 1000)
	}
	outsider, err := s.database().Begin()
	check(t, err)
	defer outsider.Rollback()
	_, err = outsider.Exec("UPDATE variants SET price = price WHERE sku = 'locked'")
	check(t, err)

	const buyers, rounds = 5, 3
	for range rounds {
		s.atOnce(buyers, order("a", 1), order("locked", 1), order("z", 1)).want(t, created(2*buyers), refused("busy", buyers))
	}
	s.wantStock(t, "a", Stock{Available: 1000 - buyers*rounds, Held: buyers * rounds})
	s.wantStock(t, "locked", Stock{Available: 1000})

	check(t, outsider.Rollback())
	s.atOnce(buyers, order("locked", 1)).want(t, created(buyers))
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
