// Package metrics owns what /metrics shows. No label ever holds a visitor's text.
package metrics

import (
	"context"
	"math"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/dogear/dogear/internal/collect"
)

const gaugeTimeout = 3 * time.Second

// Registry holds one node's metrics.
type Registry struct {
	registry *prometheus.Registry
	accepted *prometheus.CounterVec
	dropped  *prometheus.CounterVec
	commits  *prometheus.HistogramVec
}

// NewRegistry returns a registry with the metrics of the process itself.
func NewRegistry() *Registry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	return &Registry{
		registry: registry,
		accepted: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "dogear_events_accepted_total", Help: "Events that were acknowledged, retries included.",
		}, []string{"mode"}),
		dropped: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "dogear_events_dropped_total", Help: "Events that were not stored. A request refused before its events were read counts as one.",
		}, []string{"mode", "cause"}),
		commits: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "dogear_commit_duration_seconds", Help: "How long each write of events took.",
			Buckets: prometheus.ExponentialBuckets(0.0005, 2, 15),
		}, []string{"mode"}),
	}
}

// Handler serves the metrics in Prometheus's format.
func (r *Registry) Handler() http.Handler {
	return promhttp.HandlerFor(r.registry, promhttp.HandlerOpts{})
}

// Gauge adds a value that is read at each scrape, in place of any of that name. It is NaN while read fails.
func (r *Registry) Gauge(name, help string, read func(context.Context) (float64, error)) {
	gauge := prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), gaugeTimeout)
		defer cancel()
		value, err := read(ctx)
		if err != nil {
			return math.NaN()
		}
		return value
	})
	r.registry.Unregister(gauge)
	r.registry.MustRegister(gauge)
}

// Collection counts what becomes of one mode's events.
type Collection struct {
	accepted prometheus.Counter
	dropped  *prometheus.CounterVec
	commits  prometheus.Observer
}

// Collection returns the counters of a mode. Each of causes starts at zero, so
// that an alert on its rate sees the first drop.
func (r *Registry) Collection(mode string, causes ...collect.Cause) *Collection {
	c := &Collection{
		accepted: r.accepted.WithLabelValues(mode),
		dropped:  r.dropped.MustCurryWith(prometheus.Labels{"mode": mode}),
		commits:  r.commits.WithLabelValues(mode),
	}
	for _, cause := range causes {
		c.Dropped(cause, 0)
	}
	return c
}

// Accepted counts acknowledged events.
func (c *Collection) Accepted(events int) { c.accepted.Add(float64(events)) }

// Dropped counts events that were not stored.
func (c *Collection) Dropped(cause collect.Cause, events int) {
	c.dropped.WithLabelValues(string(cause)).Add(float64(events))
}

// Committed records how long a write that began at start took.
func (c *Collection) Committed(start time.Time) { c.commits.Observe(time.Since(start).Seconds()) }
