package server

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"google.golang.org/grpc/status"
)

// metrics is nil in a server that keeps none. No label holds a name or an ID.
type metrics struct {
	seconds  *prometheus.HistogramVec
	failures *prometheus.CounterVec
}

func newMetrics(s *Server) *metrics {
	if s.options.Metrics == nil {
		return nil
	}
	m := &metrics{
		seconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "throng_call_seconds", Help: "How long calls took, waiting included.",
			Buckets: []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .025, .1, .25, 1, 5, 30, 300},
		}, []string{"method"}),
		failures: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "throng_call_failures_total", Help: "Calls that failed or were refused.",
		}, []string{"method", "code", "reason"}),
	}
	gauge := func(name, help string, read func() float64) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, read)
	}
	s.options.Metrics.MustRegister(m.seconds, m.failures,
		gauge("throng_calls", "Unary calls in progress.", func() float64 { return float64(s.calls.taken.Load()) }),
		gauge("throng_streams", "Streaming calls in progress.", func() float64 { return float64(s.streams.taken.Load()) }),
		gauge("throng_heavy_queries", "Queries in the queue, running or waiting.", func() float64 { return float64(s.queue.Heavy()) }),
		gauge("throng_known_users", "Users in the database.", func() float64 { return float64(s.db.Current().KnownUsers()) }),
		gauge("throng_data_version", "The version of the data, which each write raises.", func() float64 { return float64(s.db.Current().Number()) }),
		gauge("throng_writable", "0 while a failed or full disk has stopped writes, and otherwise 1.", func() float64 {
			if s.db.Writable() != nil {
				return 0
			}
			return 1
		}),
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	if node := s.options.Node; node != nil {
		s.options.Metrics.MustRegister(
			gauge("throng_cluster_fewest_replicas", "The live nodes of the shard that has fewest.", func() float64 { return float64(node.FewestReplicas()) }),
			gauge("throng_cluster_lag", "Entries of the log that this node has yet to apply.", func() float64 { return float64(node.Lag()) }))
	}
	return m
}

func (m *metrics) timer(method string) prometheus.Observer {
	if m == nil {
		return nil
	}
	return m.seconds.WithLabelValues(method)
}

func (m *metrics) failed(method string, err error) {
	if m != nil {
		m.failures.WithLabelValues(method, status.Code(err).String(), Reason(err)).Inc()
	}
}
