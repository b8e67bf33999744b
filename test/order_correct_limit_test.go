package test

import "testing"

func TestOrderThatIsGivenItsFirstAddressCountsAgainstThatMailbox(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.limitToOne("cap")
		forCustomer := order("cap", 1).with("customer_id", "c-1").with("email", "")
		placed := s.place(forCustomer)
		s.send(placed.correct(object{"email": "late@example.com"})).want(t, isOK)
		s.together(forCustomer, orderAs(s.guestToken(t), "late@example.com", "cap")).want(t, refused("limit_reached", 2))

		s.send(placed.cancel()).want(t, isOK)
		s.together(forCustomer, orderAs(s.guestToken(t), "late@example.com", "cap")).want(t, created(2))
	})
}
