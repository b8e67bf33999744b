package browser

import "testing"

func TestDemoOpensOnTheSaleThatItsCrowdQueuesFor(t *testing.T) {
	t.Parallel()
	s := start(t, "demo")
	b := s.open(t, true)
	b.visit("/")
	b.see("First Light, a numbered edition")
	b.visit(s.printed(`http\S+(/console\S+)\n`))
	b.see("Send in a simulated crowd", "People let in a second")
}
