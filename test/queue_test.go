package test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"
)

type Standing struct {
	Position int64  `json:"position"`
	Ahead    int64  `json:"ahead"`
	Admitted bool   `json:"admitted"`
	State    string `json:"state"`
}

// A queue is the path of a sale's waiting room.
type queue string

func (q queue) join(token string) request { return post(string(q)+"/queue", nil).as(token) }
func (q queue) ask(token string) request  { return get(string(q) + "/queue").as(token) }

func queuedSale(sku string, room object) request {
	return saleOf(object{"sku": sku}).with("waiting_room", room)
}

// lineUp has new guests join one after another.
func (s *testShop) lineUp(t *testing.T, q queue, n int) (guests []string) {
	for range n {
		guests = append(guests, s.guestToken(t))
		s.send(q.join(guests[len(guests)-1])).want(t, isOK)
	}
	return guests
}

func (s *testShop) awaitState(t *testing.T, q queue, token, state string) {
	t.Helper()
	eventually(t, "the shopper is "+state, func() bool { return read[Standing](s, q.ask(token)).State == state })
}

func TestWaitingRoom(t *testing.T) {
	keeps(t, map[string]promise{
		"it cannot be skipped, and freed units go to the next": queueCannotBeSkipped,
		"a turn lapses, and is good for one order":             turnLapses,
		"a place survives signing in":                          placeSurvivesSigningIn,
	})
}

func queueCannotBeSkipped(t *testing.T, s *testShop) {
	s.stock("boot", 1)
	q := queue(s.startSale(queuedSale("boot", object{"admit_per_second": 1000})))
	guests, stranger := s.lineUp(t, q, 3), s.guestToken(t)
	s.awaitState(t, q, guests[0], "admitted")
	s.send(q.ask(stranger)).want(t, "not_found")
	s.send(addToCart(guests[1], "boot", 1)).want(t, isOK)
	s.together(order("boot", 1).as(stranger), order("boot", 1).as(guests[1]), checkOut(guests[1])).want(t, refused("not_admitted", 3))

	first := s.place(order("boot", 1).as(guests[0]))
	s.awaitState(t, q, guests[1], "all_held")
	s.send(first.cancel()).want(t, isOK)
	s.awaitState(t, q, guests[1], "admitted")
	s.together(order("boot", 1).as(guests[0]), order("boot", 1).as(guests[2])).want(t, refused("not_admitted", 2))
	s.send(s.place(checkOut(guests[1])).pay()).want(t, isOK)
	s.awaitState(t, q, guests[2], "sold_out")
}

func turnLapses(t *testing.T, s *testShop) {
	s.stock("belt", 100)
	q := queue(s.startSale(queuedSale("belt", object{"admit_per_second": 100, "turn_seconds": 1})))
	guest := s.lineUp(t, q, 1)[0]
	s.awaitState(t, q, guest, "lapsed")
	s.send(order("belt", 1).as(guest)).want(t, "not_admitted")

	s.send(patch(string(q), object{"waiting_room": object{"admit_per_second": 100}})).want(t, isOK)
	if again := read[Standing](s, q.join(guest)); again.Position != 2 {
		t.Errorf("joining again gave %+v", again)
	}
	s.awaitState(t, q, guest, "admitted")
	s.atOnce(10, order("belt", 1).as(guest)).want(t, created(1), refused("not_admitted", 9))
	s.awaitState(t, q, guest, "used")

	s.place(order("belt", 1))
	s.send(patch(string(q), object{"no_waiting_room": true})).want(t, isOK)
	s.place(order("belt", 1).as(guest))
}

func placeSurvivesSigningIn(t *testing.T, s *testShop) {
	s.stock("coat", 5)
	q := queue(s.startSale(queuedSale("coat", object{"admit_per_second": 100})))
	guest, elsewhere := s.lineUp(t, q, 1)[0], s.accountToken(t, "queue@example.com")
	signedIn := tokenIn(t, s.send(signIn("queue@example.com").as(guest)))
	if again := read[Standing](s, q.join(signedIn)); again.Position != 1 {
		t.Errorf("after signing in the place is %+v", again)
	}
	s.awaitState(t, q, signedIn, "admitted")
	s.send(order("coat", 1).as(elsewhere)).want(t, "not_admitted")
	s.place(order("coat", 1).as(signedIn))
}

func TestEarlyShoppersAreShuffledAndKeepTheirPlaces(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		const early = 40
		s.stock("cap", 1)
		q := queue(s.startSale(queuedSale("cap", object{"admit_per_second": 100}).with("starts_at", fromNow(time.Minute))))
		guests := s.lineUp(t, q, early-1)
		guests = append(guests, s.guestToken(t))
		s.atOnce(20, q.join(guests[early-1])).want(t, ok(20))
		s.send(order("cap", 1).as(guests[0])).want(t, "sale_not_open")
		s.awaitState(t, q, guests[0], "not_started")

		s.send(patch(string(q), object{"starts_at": fromNow(0)})).want(t, isOK)
		guests = append(guests, s.lineUp(t, q, 2)...)
		positions := func() (all []int64) {
			for _, guest := range slices.Backward(guests) { // the newest first: no node has them in memory yet
				all = append(all, read[Standing](s, q.ask(guest)).Position)
			}
			slices.Reverse(all)
			return all
		}
		for _, n := range s.nodes {
			n.send(q.ask(guests[early+1])).want(t, isOK)
		}
		drawn := positions()
		if sorted := slices.Compact(slices.Sorted(slices.Values(drawn))); len(sorted) != early+2 || sorted[0] != 1 ||
			slices.IsSorted(drawn) || drawn[early] != early+1 || drawn[early+1] != early+2 {
			t.Errorf("the positions are %v", drawn)
		}

		s.kill()
		s.restart()
		if after := positions(); !slices.Equal(after, drawn) {
			t.Errorf("after a crash the positions are %v, not %v", after, drawn)
		}
		s.awaitState(t, q, guests[slices.Index(drawn, 1)], "admitted")
	})
}

func TestQueueCanAskForAChallenge(t *testing.T) {
	t.Parallel()
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.PostFormValue("response") == "outage" {
			w.WriteHeader(http.StatusBadGateway)
		}
		fmt.Fprintf(w, `{"success": %t}`, r.PostFormValue("secret") == "ours" && r.PostFormValue("response") == "human")
	}))
	defer service.Close()
	s := sqliteShop(t)
	s.stock("cap", 1)
	sale := queuedSale("cap", object{"admit_per_second": 1, "challenge": true})
	s.send(sale).want(t, "invalid")
	s.kill()
	s.start(serve(s.dbURL, "--challenge-url", service.URL, "--challenge-secret", "ours"))

	q, guest := queue(s.startSale(sale)), s.guestToken(t)
	answering := func(answer string) request { return post(string(q)+"/queue", object{"challenge": answer}).as(guest) }
	s.together(q.join(guest), answering("bot")).want(t, refused("forbidden", 2))
	s.send(answering("outage")).want(t, "unavailable")
	s.send(answering("human")).want(t, isOK)
	s.together(q.join(guest), answering("used up")).want(t, ok(2))
}
