// Package telemetry owns how a process is watched: Prometheus metrics, trace
// ids, and OpenTelemetry spans. It keeps nothing global, so shops that share a
// process share no figures.
package telemetry

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const (
	namespace     = "doorbuster_"
	maxScrapes    = 8
	scrapeTimeout = 2 * time.Second // for the figures that come from the database
)

// Metrics returns a handler that answers with what report says at that moment.
// So nothing is counted twice, and no request pays for the format. With
// ofProcess it adds the memory, CPU and files of the whole process.
func Metrics(report func(context.Context, *Scrape), ofProcess bool) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(reporter(report))
	if ofProcess {
		registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	}
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes})
}

type reporter func(context.Context, *Scrape)

// Describe says nothing, which lets a collector decide its metrics at each scrape.
func (reporter) Describe(chan<- *prometheus.Desc) {}

func (report reporter) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	report(ctx, &Scrape{out: out})
}

// A Scrape takes the figures of one answer.
type Scrape struct {
	out           chan<- prometheus.Metric
	names, values []string // of its labels
}

// With returns a Scrape that adds a label. Its values must be few: no SKU, shopper or path.
func (s *Scrape) With(label, value string) *Scrape {
	n := len(s.names)
	return &Scrape{out: s.out, names: append(s.names[:n:n], label), values: append(s.values[:n:n], value)}
}

func (s *Scrape) describe(name, help string) *prometheus.Desc {
	return prometheus.NewDesc(namespace+name, help, s.names, nil)
}

// Gauge reports a figure that goes up and down.
func (s *Scrape) Gauge(name, help string, value float64) {
	s.out <- prometheus.MustNewConstMetric(s.describe(name, help), prometheus.GaugeValue, value, s.values...)
}

// Flag reports a gauge that is 1 or 0.
func (s *Scrape) Flag(name, help string, set bool) {
	value := 0.0
	if set {
		value = 1
	}
	s.Gauge(name, help, value)
}

// Counter reports a total since the shop opened.
func (s *Scrape) Counter(name, help string, value float64) {
	s.out <- prometheus.MustNewConstMetric(s.describe(name, help), prometheus.CounterValue, value, s.values...)
}

// Histogram reports how many values were at most each bound.
func (s *Scrape) Histogram(name, help string, count uint64, sum float64, atMost map[float64]uint64) {
	s.out <- prometheus.MustNewConstHistogram(s.describe(name, help), count, sum, atMost, s.values...)
}
