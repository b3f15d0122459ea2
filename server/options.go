package server

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/throngdb/throng/server/auth"
	"github.com/throngdb/throng/server/cluster"
)

// Options configure New. Each one that is zero has a default.
type Options struct {
	// Accounts says who may call. Without it, anyone on loopback may.
	Accounts *auth.Accounts
	// Log gets failures, slow queries and changes of access, and never an ID or a token.
	Log *slog.Logger
	// Metrics, if set, is where the server keeps them.
	Metrics *prometheus.Registry
	// Node is set if the database is a cluster's.
	Node *cluster.Node
	Bounds
}

// Bounds say how much a server takes on.
type Bounds struct {
	// Calls bounds the unary calls in progress, and Streams the others.
	Calls, Streams int
	// Queue bounds the heavy queries, running or waiting.
	Queue int
	// QueryTime ends a unary query whose caller has set no deadline.
	QueryTime time.Duration
	// StallTime ends a stream whose client has neither read nor sent for that long.
	StallTime time.Duration
	// SlowTime is how long a query must take to be logged.
	SlowTime time.Duration
}

// DefaultBounds returns what stands in for a bound that is zero.
func DefaultBounds() Bounds {
	return Bounds{Calls: 4096, Streams: 64, Queue: 256, QueryTime: 30 * time.Second, StallTime: 5 * time.Minute, SlowTime: time.Second}
}

func (o Options) withDefaults() Options {
	if o.Accounts == nil {
		o.Accounts = auth.None()
	}
	if o.Log == nil {
		o.Log = slog.New(slog.DiscardHandler)
	}
	d := DefaultBounds()
	o.Calls, o.Streams, o.Queue = cmp.Or(o.Calls, d.Calls), cmp.Or(o.Streams, d.Streams), cmp.Or(o.Queue, d.Queue)
	o.QueryTime, o.StallTime, o.SlowTime = cmp.Or(o.QueryTime, d.QueryTime), cmp.Or(o.StallTime, d.StallTime), cmp.Or(o.SlowTime, d.SlowTime)
	return o
}
