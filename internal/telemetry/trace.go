package telemetry

import (
	"cmp"
	"context"
	"encoding/binary"
	"log/slog"
	"math/rand/v2"
	"net/http"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

const scope = "doorbuster"

// Trace gives each request a trace id: its traceparent's, or else a new one.
// Only a request that is sampled gets a span, and without an Exporter none is.
func Trace(next http.Handler, exporter *Exporter) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx := r.Context()
		if r.Header["Traceparent"] != nil {
			ctx = propagation.TraceContext{}.Extract(ctx, propagation.HeaderCarrier(r.Header))
		}
		caller := trace.SpanContextFromContext(ctx)
		if exporter.samples(caller) {
			exporter.record(ctx, next, w, r)
			return
		}
		if !caller.IsValid() {
			ctx = trace.ContextWithSpanContext(ctx, newTrace())
		}
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

func newTrace() trace.SpanContext {
	var ids trace.SpanContextConfig
	for _, part := range [][]byte{ids.TraceID[:8], ids.TraceID[8:], ids.SpanID[:]} {
		binary.LittleEndian.PutUint64(part, rand.Uint64())
	}
	return trace.NewSpanContext(ids)
}

// record names a span after the route and never the path, which may hold a secret.
func (e *Exporter) record(ctx context.Context, next http.Handler, w http.ResponseWriter, r *http.Request) {
	ctx, span := e.tracer.Start(ctx, "HTTP", trace.WithSpanKind(trace.SpanKindServer))
	defer span.End()
	r = r.WithContext(ctx)
	response := &watched{ResponseWriter: w, status: http.StatusOK}
	next.ServeHTTP(response, r)

	span.SetName(cmp.Or(r.Pattern, "HTTP"))
	span.SetAttributes(
		attribute.String("http.request.method", r.Method),
		attribute.String("server.address", r.Host),
		attribute.Int("http.response.status_code", response.status),
	)
	if response.status >= http.StatusInternalServerError {
		span.SetStatus(codes.Error, "")
	}
}

type watched struct {
	http.ResponseWriter
	status int
}

func (w *watched) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// Unwrap serves [http.ResponseController].
func (w *watched) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// TraceID returns the trace id of the request that ctx belongs to, or "".
func TraceID(ctx context.Context) string {
	if span := trace.SpanContextFromContext(ctx); span.IsValid() {
		return span.TraceID().String()
	}
	return ""
}

// SharedTraceID is TraceID if the caller or a collector knows it too. An id
// that nobody else has seen connects nothing, and is not worth storing.
func SharedTraceID(ctx context.Context) string {
	if span := trace.SpanContextFromContext(ctx); span.IsRemote() || span.IsSampled() {
		return span.TraceID().String()
	}
	return ""
}

// Recorded reports whether this process exports a span for the request that ctx belongs to.
func Recorded(ctx context.Context) bool {
	span := trace.SpanContextFromContext(ctx)
	return span.IsSampled() && !span.IsRemote()
}

// StartBatch starts the span of a batch, and links it both ways with those of
// its recorded requests. It has many causes, so it is the child of none.
func StartBatch(requests []context.Context, lane string, commands int) (end func()) {
	links := make([]trace.Link, len(requests))
	for i, request := range requests {
		links[i] = trace.LinkFromContext(request)
	}
	tracer := trace.SpanFromContext(requests[0]).TracerProvider().Tracer(scope)
	ctx, span := tracer.Start(context.Background(), "batch "+lane, trace.WithLinks(links...),
		trace.WithAttributes(attribute.String("doorbuster.lane", lane), attribute.Int("doorbuster.commands", commands)))
	for _, request := range requests {
		trace.SpanFromContext(request).AddLink(trace.LinkFromContext(ctx))
	}
	return func() { span.End() }
}

// WithTraceIDs adds trace_id to each line that is logged with a request's context.
func WithTraceIDs(handler slog.Handler) slog.Handler { return tracedLog{handler} }

type tracedLog struct{ slog.Handler }

func (l tracedLog) Handle(ctx context.Context, record slog.Record) error {
	if id := TraceID(ctx); id != "" {
		record = record.Clone()
		record.AddAttrs(slog.String("trace_id", id))
	}
	return l.Handler.Handle(ctx, record)
}

func (l tracedLog) WithAttrs(attrs []slog.Attr) slog.Handler {
	return tracedLog{l.Handler.WithAttrs(attrs)}
}

func (l tracedLog) WithGroup(name string) slog.Handler { return tracedLog{l.Handler.WithGroup(name)} }
