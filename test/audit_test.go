package test

import (
	"fmt"
	"strings"
	"testing"
)

type auditReport struct {
	Orders      int64    `json:"orders"`
	Differences []string `json:"differences"`
}

func TestAuditNamesWhatWasTamperedWith(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.send(product("cap", "cap", unitPrice, 10)).want(t, isCreated)
		pending, paid := s.place(order("cap", 2)), s.place(order("cap", 3))
		s.send(paid.pay()).want(t, isOK)
		s.send(deduct("cap", 1)).want(t, isOK)
		db := s.database()

		// Orders that are placed together share a row of the log.
		s.stock("hat", crowdStock)
		crowd, shared := s.startCrowd("hat"), 0
		for shared == 0 {
			crowd.awaitMore(t, 10)
			check(t, db.QueryRow("SELECT COALESCE(MIN(number), 0) FROM movements WHERE parts <> ''").Scan(&shared))
		}
		crowd.stop().wantOnly(t, isCreated)
		parts := func(from, to string) [2]string {
			const statement = "UPDATE movements SET parts = REPLACE(parts, '%s', '%s') WHERE sku = 'hat' AND number = %d"
			return [2]string{fmt.Sprintf(statement, from, to, shared), fmt.Sprintf(statement, to, from, shared)}
		}

		// add changes numbers in a table, and undoes that with the other sign.
		add := func(table, set, where string) [2]string {
			statement := fmt.Sprintf("UPDATE %s SET %s WHERE %s", table, set, where)
			return [2]string{strings.ReplaceAll(statement, "±", "+"), strings.ReplaceAll(statement, "±", "-")}
		}
		remove := func(table, where string) [2]string {
			return [2]string{
				fmt.Sprintf("CREATE TABLE removed AS SELECT * FROM %s WHERE %s; DELETE FROM %[1]s WHERE %[2]s", table, where),
				fmt.Sprintf("INSERT INTO %s SELECT * FROM removed; DROP TABLE removed", table),
			}
		}
		status := func(o Order, to, from string) [2]string {
			const statement = "UPDATE orders SET status = '%s' WHERE id = %s"
			return [2]string{fmt.Sprintf(statement, to, o.ID), fmt.Sprintf(statement, from, o.ID)}
		}
		for i, tampering := range []struct {
			doAndUndo [2]string
			naming    string
		}{
			{add("variants", "available = available ± 1", "sku = 'cap'"), `"cap"`},
			{add("variants", "received = received ± 1", "sku = 'cap'"), `"cap"`},
			{add("variants", "available = available ± 1, received = received ± 1", "sku = 'cap'"), `"cap"`},
			{add("variants", "available = available ± 1, sold = sold ± (-1)", "sku = 'cap'"), `"cap"`},
			{add("movements", "quantity = quantity ± 1", "sku = 'cap' AND number = 1"), `"cap"`},
			{add("movements", "number = number ± 10", "sku = 'cap' AND from_place = 0"), `"cap"`},
			{parts(",1]]", ",2]]"), "their parts do not agree"},
			{parts("[[", "[[-"), "does not exist"},
			{add("orders", "total = total ± 1", "id = "+paid.ID), paid.ID},
			{add("orders", "refunded = refunded ± 1", "id = "+pending.ID), pending.ID},
			{status(paid, "expired", "paid"), paid.ID},
			{status(pending, "paid", "pending"), pending.ID},
			{remove("orders", "id = "+paid.ID), paid.ID},
			{remove("movements", "sku = 'cap' AND number = 5"), `"cap"`},
			{remove("variants", "sku = 'cap'"), `"cap"`},
			{remove("products", "handle = 'cap'"), `"cap"`},
		} {
			_, err := db.Exec(tampering.doAndUndo[0])
			check(t, err)
			if found := read[auditReport](s, get("/audit")).Differences; !strings.Contains(strings.Join(found, "\n"), tampering.naming) {
				t.Errorf("after %s the audit does not name %s: %q", tampering.doAndUndo[0], tampering.naming, found)
			}
			if i == 0 {
				s.run("audit").wantFailure(t, tampering.naming)
			}
			_, err = db.Exec(tampering.doAndUndo[1])
			check(t, err)
			if found := read[auditReport](s, get("/audit")).Differences; len(found) > 0 {
				t.Fatalf("after %s the audit still finds %q", tampering.doAndUndo[1], found)
			}
		}
	})
}

func TestAuditIsCleanWhileSellingGoesOn(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", crowdStock)
		crowd := s.startCrowd("cap")
		for range 5 {
			crowd.awaitMore(t, 20)
			acknowledged := crowd.placed.Load()
			if audit := read[auditReport](s, get("/audit")); len(audit.Differences) > 0 || audit.Orders < acknowledged {
				t.Errorf("after %d orders the audit is %+v", acknowledged, audit)
			}
		}
		s.run("audit").wantSuccess(t)
		crowd.stop().wantOnly(t, isCreated)
	})
}
