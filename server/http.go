package server

import (
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/throngdb/throng/server/auth"
)

// HTTP returns a server for /ready and /metrics, which leaves other paths to rest.
// The caller runs and closes it. Besides IP addresses and localhost, it answers
// to the given host names.
func (s *Server) HTTP(hosts []string, rest http.Handler) *http.Server {
	mux := http.NewServeMux()
	mux.Handle("/", rest)
	mux.HandleFunc("GET /ready", s.ready)
	if s.options.Metrics != nil {
		mux.Handle("GET /metrics", s.requiring(auth.Count, promhttp.HandlerFor(s.options.Metrics, promhttp.HandlerOpts{})))
	}
	return &http.Server{
		Handler:           onlyFor(hosts, http.NewCrossOriginProtection().Handler(mux)),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      s.options.StallTime,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(s.options.Log.Handler(), slog.LevelDebug),
	}
}

func (s *Server) ready(w http.ResponseWriter, _ *http.Request) {
	if s.stopping.Load() {
		http.Error(w, "stopping", http.StatusServiceUnavailable)
		return
	}
	if node := s.options.Node; node != nil {
		if err := node.Ready(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
	}
	fmt.Fprintln(w, "ready")
}

// onlyFor refuses other host names, since a web page can point its own at this
// address and so make a browser its go-between.
func onlyFor(hosts []string, next http.Handler) http.Handler {
	hosts = append([]string{"localhost"}, hosts...)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		if _, err := netip.ParseAddr(host); err != nil && !slices.ContainsFunc(hosts, func(h string) bool { return strings.EqualFold(h, host) }) {
			http.Error(w, "this server does not answer to that host name; see --http-host", http.StatusMisdirectedRequest)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// Admit signs an HTTP request in and checks its right. It fails with a status,
// as a gRPC call would.
func (s *Server) Admit(r *http.Request, right auth.Right) error {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	p, err := s.signIn(local, r.Header.Values("Authorization"))
	if err == nil {
		err = p.Require(right)
	}
	if err != nil {
		err = statusOf(err)
		s.metrics.failed("HTTP", err)
	}
	return err
}

func (s *Server) requiring(right auth.Right, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch refusal := status.Convert(s.Admit(r, right)); refusal.Code() {
		case codes.OK:
			next.ServeHTTP(w, r)
		case codes.Unauthenticated:
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, refusal.Message(), http.StatusUnauthorized)
		default:
			http.Error(w, refusal.Message(), http.StatusForbidden)
		}
	})
}
