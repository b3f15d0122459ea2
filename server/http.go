package server

import (
	"errors"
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

	"github.com/throngdb/throng/server/auth"
)

// HTTP returns a server for /ready and /metrics, which the caller runs and
// closes. Besides IP addresses and localhost, it answers to the given host names.
func (s *Server) HTTP(hosts []string) *http.Server {
	mux := http.NewServeMux()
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

// requiring is the guard for HTTP. It gives next a context with the caller.
func (s *Server) requiring(right auth.Right, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
		p, err := s.signIn(local, r.Header.Values("Authorization"))
		if err == nil {
			err = p.Require(right)
		}
		switch {
		case errors.Is(err, auth.ErrUnauthenticated):
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, err.Error(), http.StatusUnauthorized)
		case err != nil:
			http.Error(w, err.Error(), http.StatusForbidden)
		default:
			next.ServeHTTP(w, r.WithContext(auth.With(r.Context(), p)))
		}
	})
}
