package commit

import (
	"context"

	"doorbuster/internal/shop"
	"doorbuster/internal/telemetry"
)

// maxLoggedTraces is how many of a failed batch's requests its log line names.
const maxLoggedTraces = 20

// startSpan gives a batch a span if any of its requests has one.
func (l *Lane) startSpan(batch []*job) (end func()) {
	var recorded []context.Context
	for _, j := range batch {
		if telemetry.Recorded(j.ctx) {
			recorded = append(recorded, j.ctx)
		}
	}
	if recorded == nil {
		return func() {}
	}
	return telemetry.StartBatch(recorded, l.Name, len(batch))
}

// sign marks the events that a job caused with its request's trace.
func (j *job) sign(events []shop.Event) {
	for i := range events {
		events[i].TraceID = telemetry.SharedTraceID(j.ctx)
	}
}

func traceIDs(batch []*job) (ids []string) {
	for _, j := range batch[:min(len(batch), maxLoggedTraces)] {
		if id := telemetry.TraceID(j.ctx); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}
