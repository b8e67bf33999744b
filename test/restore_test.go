package test

import (
	"net/http"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"doorbuster/test/support/stripefake"
	"doorbuster/test/support/testdb"
)

type restoreState struct {
	Restore struct {
		ID    string `json:"id"`
		State string `json:"state"`
	} `json:"restore"`
}

// reopen returns what the command printed, once the nodes take tokens again.
func (s *testShop) reopen(t *testing.T, flags ...string) string {
	t.Helper()
	printed := s.run(append([]string{"reopen"}, flags...)...).wantSuccess(t)
	s.awaitRestore(t, "reopened")
	return printed
}

func (s *testShop) awaitRestore(t *testing.T, state string) {
	t.Helper()
	eventually(t, "the shop is "+state, func() bool { return read[restoreState](s, get("/settings")).Restore.State == state })
}

// keyID returns the id of the key with a name.
func (s *testShop) keyID(t *testing.T, name string) string {
	t.Helper()
	return regexp.MustCompile(`(?m)^(\d+) .* ` + name + `\b`).FindStringSubmatch(s.run("key", "list").wantSuccess(t))[1]
}

func TestRestoredBackupDoesNothingUntilItIsReopened(t *testing.T) {
	t.Parallel()
	flags := []string{"--webhook-allow", "127.0.0.1/32"}
	s, file := newShop(t, testdb.SQLite(t)), filepath.Join(t.TempDir(), "friday.db")
	s.start(serve(s.dbURL, flags...))
	s.stock("cap", 10)
	shipped, abandoned := s.place(order("cap", 1)), s.place(order("cap", 1))
	revoked, kept := s.createKey("revoked", "admin"), s.createKey("kept", "sell")
	erased, guest, d := s.accountToken(t, "ann@example.com"), s.guestToken(t), s.newDesk(t, "owner@example.com")
	webhook := s.subscribe(nil, "order.expired", "order.paid")
	s.run("backup", file).wantSuccess(t)
	s.place(order("cap", 1))
	s.kill()

	restored := newShop(t, file)
	restored.endHold(shipped)
	restored.endHold(abandoned)
	restored.start(serve(file, flags...))
	d.testShop = restored
	wantEnded := func() {
		restored.wantEnded(t, erased, guest)
		restored.send(inventory("cap").as(revoked)).want(t, "unauthorized")
	}
	wantEnded()
	restored.send(inventory("cap").as(kept)).want(t, "unauthorized")
	d.fetch(t, "/orders", nil).want(t, http.StatusSeeOther)
	newGuest := restored.guestToken(t)
	for _, selling := range []request{
		order("cap", 1), order("cap", 1).keyed("once"), deduct("cap", 1), addToCart(newGuest, "cap", 1), signIn("ann@example.com"), signUp("bob@example.com"),
	} {
		restored.send(selling).want(t, "unavailable")
	}
	restored.send(get("/products").as("")).want(t, isOK)
	restored.browse("/").want(t, isOK)
	restored.run("doctor").wantFailure(t, "doorbuster reopen")

	// The operator's corrections go through, and what they cause waits.
	restored.send(shipped.pay()).want(t, isOK)
	restored.send(adjust("cap", -1)).want(t, isOK)
	d.signIn(t, "/sign-in", "owner@example.com", consolePassword).want(t, http.StatusSeeOther)
	d.await(t, "/orders", "restored from a backup")
	d.await(t, "/reopen", "What may be missing", "unpaid here (1)", "revoked (admin", "owner@example.com")
	restored.kill()
	restored.restart()
	d.await(t, "/reopen", "unpaid here (1)")
	if heard := webhook.events(); len(heard) > 0 {
		t.Errorf("a closed shop announced %v", heard)
	}

	d.fetch(t, "/reopen", consoleForm("reopen", "1")).want(t, http.StatusConflict, "restored again")
	d.do(t, "/reopen", "reopen", read[restoreState](restored, get("/settings")).Restore.ID, "key."+restored.keyID(t, "kept"), "on")
	restored.place(order("cap", 1).as(kept))
	restored.awaitExpiry(t, abandoned)
	for _, event := range webhook.await(t, 2) {
		if event.Type == "order.expired" && event.Data.Order.ID != abandoned.ID {
			t.Errorf("the order that was paid was announced as expired")
		}
	}
	wantEnded()
	restored.wantLive(t, tokenIn(t, restored.send(signIn("ann@example.com"))))
	d.await(t, "/log", "Reopened the shop")
	d.await(t, "/settings/keys", "Suspended")
}

func TestReopeningAsksTheGatewayFirst(t *testing.T) {
	eachCardShop(t, func(t *testing.T, s cardShop) {
		s.send(paymentSettings(object{"methods": []string{"stripe", "manual"}})).want(t, isOK)
		s.stock("cap", 10)
		key, token := s.createKey("till", "sell"), s.accountToken(t, "ann@example.com")
		paid, session := s.checkOut("cap", 1)
		wantText(t, s.run("reopen").wantSuccess(t), "The shop is open")

		wantText(t, s.run("restored").wantSuccess(t), "may be missing", "key confirm "+s.keyID(t, "till"))
		s.send(deduct("cap", 1)).want(t, "unavailable")
		for _, n := range s.nodes {
			eventually(t, "old sessions end", func() bool { return !n.recognises(t, token) })
		}
		s.payAtStripe(session)
		s.endHold(paid.Order)

		s.stripe.FailAll(stripefake.Down)
		wantText(t, s.run("reopen").wantSuccess(t), "Still to ask: 1", "--no-wait")
		s.send(deduct("cap", 1)).want(t, "unavailable")
		s.wantStatus(t, paid.Order, "pending")

		s.stripe.FailAll(stripefake.None)
		s.awaitRestore(t, "reopened")
		s.wantStatus(t, paid.Order, "paid")
		s.send(deduct("cap", 1).as(key)).want(t, "unauthorized")
		s.run("key", "confirm", s.keyID(t, "till")).wantSuccess(t)
		s.send(deduct("cap", 1).as(key)).want(t, isOK)
		s.browse(paid.PaymentURL).want(t, isOK)

		// A second restore suspends the key again, and can be reopened while the gateway is away.
		s.checkOut("cap", 1)
		s.stripe.FailAll(stripefake.Down)
		s.run("restored").wantSuccess(t)
		s.reopen(t, "--no-wait")
		s.send(deduct("cap", 1)).want(t, isOK)
		for _, n := range s.nodes {
			eventually(t, "the key is suspended", func() bool { return n.send(inventory("cap").as(key)).outcome() == "unauthorized" })
		}
	})
}

func TestUpgradeSaysSoAndDoesNotCountAsAChangeOfARestoredShop(t *testing.T) {
	eachReleasedShop(t, func(t *testing.T, s *releasedShop) {
		db, lastChange := s.database(), time.Now().Add(-3*time.Hour).UTC()
		_, err := db.Exec("DELETE FROM batches")
		check(t, err)
		_, err = db.Exec("INSERT INTO batches (started_at, nonce, committed) VALUES (?, 1, 1)", lastChange.UnixMilli())
		check(t, err)
		done := s.run("restored")
		wantText(t, done.wantSuccess(t), lastChange.Format(":04:05"))
		wantText(t, done.stderr, "upgrading the database")
	})
}
