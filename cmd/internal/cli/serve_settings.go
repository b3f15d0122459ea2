package cli

import (
	"crypto/tls"
	"fmt"
	"io"
	"log/slog"
	"math"

	"github.com/dustin/go-humanize"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/pflag"

	"github.com/throngdb/throng/cmd/internal/heap"
	"github.com/throngdb/throng/cmd/internal/sharing"
	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/auth"
)

// serveSettings holds the flags of serve, each of which has a variable in the environment.
type serveSettings struct {
	listen, http, redis string
	httpHosts           []string
	certificate, key    string
	proxied             bool
	memory, resultCache string
	diskReserve         string
	workers             int
	bounds              server.Bounds
	logFormat           string
	logLevel            slog.Level
	cluster             clusterSettings
}

func (s *serveSettings) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.listen, "listen", "127.0.0.1:7070", "the `address` for gRPC; port 0 picks a free one")
	flags.StringVar(&s.http, "http", "127.0.0.1:7071", "the `address` for the console, the JSON API, metrics and readiness, or off")
	flags.StringVar(&s.redis, "redis", "", "the `address` for the Redis protocol, such as 127.0.0.1:6380 (default none)")
	flags.StringSliceVar(&s.httpHosts, "http-host", nil, "the host `names` that HTTP answers to, besides localhost and IP addresses")
	flags.StringVar(&s.certificate, "tls-cert", "", "the PEM `file` with the certificate chain, for TLS on every address")
	flags.StringVar(&s.key, "tls-key", "", "the PEM `file` with the certificate's key")
	flags.BoolVar(&s.proxied, "tls-proxy", false, "serve beyond loopback without TLS, because a proxy provides it")
	flags.StringVar(&s.memory, "memory", "", "the `size` that loaded data may take, such as 8GiB (default half of the memory)")
	flags.StringVar(&s.resultCache, "result-cache", "32MiB", "the `size` for remembering counts, so that a repeated one costs only what changed; 0 turns that off")
	flags.StringVar(&s.diskReserve, "disk-reserve", "", "the `size` of free disk below which growth is refused (default 512MiB, or a tenth of a small disk)")
	flags.IntVar(&s.workers, "workers", 0, "the `number` of cores that one count may use (default all)")
	s.cluster.addFlags(flags)
	d := server.DefaultBounds()
	flags.IntVar(&s.bounds.Calls, "max-calls", d.Calls, "the `number` of unary calls in progress at which more are refused")
	flags.IntVar(&s.bounds.Streams, "max-streams", d.Streams, "the `number` of exports, imports and other streams at which more are refused")
	flags.IntVar(&s.bounds.Queue, "max-queue", d.Queue, "the `number` of heavy queries at which more are refused")
	flags.DurationVar(&s.bounds.QueryTime, "query-timeout", d.QueryTime, "the `time` that a query without a deadline may take")
	flags.DurationVar(&s.bounds.StallTime, "stall-timeout", d.StallTime, "the `time` that a stream waits for its client")
	flags.DurationVar(&s.bounds.SlowTime, "slow-query", d.SlowTime, "log the queries that take this `time`")
	flags.StringVar(&s.logFormat, "log-format", "text", "the `format` of the log on standard error: text or json")
	flags.TextVar(&s.logLevel, "log-level", slog.LevelInfo, "the least `level` to log: debug, info, warn or error")
}

// options checks the settings, and applies those that are the process's own.
func (s *serveSettings) options(log io.Writer) (sharing.Options, error) {
	o := sharing.Options{
		Server:  true,
		Engine:  engine.Options{Create: true, Workers: s.workers},
		Serving: server.Options{Bounds: s.bounds, Metrics: prometheus.NewRegistry()},
	}
	results, err := humanize.ParseBytes(s.resultCache)
	if o.Engine.ResultCache = int64(min(results, math.MaxInt64)); err != nil {
		return o, usagef("--result-cache %q is neither 0 nor a size such as 64MiB", s.resultCache)
	}
	if b := s.bounds; min(b.Calls, b.Streams, b.Queue) <= 0 || min(b.QueryTime, b.StallTime, b.SlowTime) <= 0 {
		return o, usagef("--max-calls, --max-streams, --max-queue, --query-timeout, --stall-timeout and --slow-query must be above 0")
	}
	switch options := (&slog.HandlerOptions{Level: s.logLevel}); s.logFormat {
	case "text":
		o.Serving.Log = slog.New(slog.NewTextHandler(log, options))
	case "json":
		o.Serving.Log = slog.New(slog.NewJSONHandler(log, options))
	default:
		return o, usagef("--log-format %.80q is neither text nor json", s.logFormat)
	}
	slog.SetDefault(o.Serving.Log)
	memory, err := optionalSize("memory", s.memory)
	if err != nil {
		return o, err
	}
	o.Engine.Memory = int64(memory)
	heap.Bound(o.Engine.Memory)
	o.Engine.DiskReserve, err = optionalSize("disk-reserve", s.diskReserve)
	return o, err
}

// optionalSize returns zero for a flag that was left out.
func optionalSize(flag, text string) (uint64, error) {
	size, err := humanize.ParseBytes(text)
	if text != "" && (err != nil || size == 0 || size > math.MaxInt64) {
		return 0, usagef("--%s %q is not a size such as 512MiB or 8GB", flag, text)
	}
	return size, nil
}

// door reads dir's accounts without opening its database, so that a refused
// address creates nothing.
func (s *serveSettings) door(dir string) (door auth.Door, err error) {
	if (s.certificate == "") != (s.key == "") {
		return door, usagef("--tls-cert and --tls-key go together")
	}
	if s.certificate != "" {
		certificate, err := tls.LoadX509KeyPair(s.certificate, s.key)
		if err != nil {
			return door, fmt.Errorf("cannot use the certificate %s with the key %s: %w", s.certificate, s.key, err)
		}
		door.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	door.Proxied = s.proxied
	door.Accounts, err = auth.Open(dir)
	return door, err
}
