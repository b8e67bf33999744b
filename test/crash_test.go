package test

import "testing"

func TestEveryAcknowledgedOrderSurvivesKillAfterKill(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		const crashes = 6
		s.stock("cap", crashes*crowdStock)
		var acknowledged replies
		for range crashes {
			crowd := s.startCrowd("cap")
			crowd.awaitMore(t, 100)
			s.kill()
			told := crowd.stop().wantOnly(t, isCreated, unanswered)
			s.restart()

			// Whoever got no answer asks again under the same key, and must end up with one order.
			acknowledged = append(acknowledged, told[isCreated]...)
			for _, r := range told[unanswered] {
				acknowledged = append(acknowledged, s.send(r.request).want(t, isCreated))
			}
		}
		s.wantExactly(t, acknowledged)
		held := int64(len(acknowledged))
		s.wantStock(t, "cap", Stock{Available: crashes*crowdStock - held, Held: held})
	})
}

func TestOtherNodeKeepsSellingWhenOneIsKilled(t *testing.T) {
	t.Parallel()
	s := mysqlShop(t)
	s.stock("cap", crowdStock)
	doomed := (&testShop{t: t, nodes: s.nodes[:1]}).startCrowd("cap")
	victim := s.nodes[0]
	s.nodes = s.nodes[1:]
	spared := s.startCrowd("cap")

	doomed.awaitMore(t, 100)
	victim.kill()
	spared.awaitMore(t, 100)

	acknowledged := spared.stop().wantOnly(t, isCreated)[isCreated]
	for _, r := range doomed.stop() {
		if r.outcome() == unanswered {
			r = s.send(r.request)
		}
		acknowledged = append(acknowledged, r.want(t, isCreated))
	}
	s.wantExactly(t, acknowledged)
}

func TestSIGTERMAnswersEveryOrderThatItTook(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", crowdStock)
		crowd := s.startCrowd("cap")
		crowd.awaitMore(t, 200)
		for _, n := range s.nodes {
			n.terminate(t)
		}
		for _, n := range s.nodes {
			n.wantCleanExit(t)
		}
		told := crowd.stop().wantOnly(t, isCreated, unanswered)

		s.restart()
		s.wantExactly(t, told[isCreated])
	})
}
