package app

import (
	"doorbuster/internal/guard"
	"doorbuster/internal/telemetry"
)

// reportGuards gives the state of what sheds load.
func (a *App) reportGuards(s *telemetry.Scrape) {
	s.Flag("overloaded", "Whether this node has lately had to refuse orders or deductions.", a.Overloaded())
	for _, breaker := range a.Breakers() {
		s := s.With("breaker", breaker.Name)
		s.Flag("breaker_open", "Whether a dependency is cut off, or only on trial.", breaker.State != guard.Closed)
		s.Counter("breaker_opens_total", "How often it has been cut off.", float64(breaker.Opens))
	}
	for _, throttle := range a.ThrottleStats() {
		s := s.With("throttle", throttle.Name)
		s.Counter("throttle_refused_total", "What a throttle has refused.", float64(throttle.Refused))
		s.Gauge("throttle_keys", "Addresses or accounts that it is counting.", float64(throttle.Keys))
	}
	for _, one := range a.Switches() {
		s.With("switch", string(one.Name)).Flag("switch_on", "Whether a feature works on this node.", one.On)
	}
}
