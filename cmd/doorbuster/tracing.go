package main

import "doorbuster/internal/telemetry"

// tracingFlags say where the process's OpenTelemetry spans go.
type tracingFlags struct {
	OTLPURL     string            `name:"otlp-url" help:"An OTLP/HTTP collector for spans, such as http://collector:4318." placeholder:"URL"`
	OTLPHeader  map[string]string `name:"otlp-header" mapsep:"," help:"A header for that collector. Give it in the environment: other users can see flags." placeholder:"NAME=VALUE"`
	TraceSample float64           `default:"0.01" help:"The share of requests that get a span, unless their traceparent decides."`
}

func (f tracingFlags) export() telemetry.Export {
	return telemetry.Export{URL: f.OTLPURL, Headers: f.OTLPHeader, Sample: f.TraceSample}
}
