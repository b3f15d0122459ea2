// Package web offers a server over HTTP: its calls as JSON, files to download
// and upload, and the console.
//
// It is a client of the server like any other. Each request becomes gRPC calls
// with the request's own token, so access, limits and errors are decided once.
package web

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/metadata"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/auth"
	"github.com/throngdb/throng/server/files/export"
	"github.com/throngdb/throng/server/files/load"
)

//go:embed throng.swagger.json
var openAPI []byte

// Jobs turn a request's parameters into jobs, as the command line does its options.
type Jobs struct {
	// Export's job must write to its Stdout, and Import's read from its Stdin.
	Export func(url.Values) (export.Job, error)
	Import func(url.Values) (load.Job, error)
}

type site struct {
	server  *server.Server
	jobs    Jobs
	client  throngv1.SegmentServiceClient
	gateway *runtime.ServeMux
	uploads chan struct{} // has an item for each one in progress
}

// New returns the handler to give to the server's HTTP method.
func New(s *server.Server, jobs Jobs) (http.Handler, error) {
	conn, err := s.Relay()
	if err != nil {
		return nil, err
	}
	site := &site{server: s, jobs: jobs, client: throngv1.NewSegmentServiceClient(conn), uploads: make(chan struct{}, s.Options().Streams)}
	if site.gateway, err = newGateway(conn); err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("/v1/", site.api(auth.Count, server.MaxRequestBytes, site.call))
	mux.Handle("GET /v1/download", site.api(auth.Read, 0, site.download))
	mux.Handle("POST /v1/download", site.fromForm(site.api(auth.Read, 0, site.download)))
	mux.Handle("POST /v1/upload", site.api(auth.Write, maxUploadBytes, site.withFile(site.upload, nil)))
	mux.Handle("POST /v1/preview", site.api(auth.Write, maxUploadBytes, site.withFile(site.preview, url.Values{"dry_run": {"true"}})))
	mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(openAPI)
	})
	addConsole(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	}), nil
}

// handler returns an error only while it has yet to start its reply.
type handler func(http.ResponseWriter, *http.Request) error

// api lets a request in before its body is read, which may have up to limit bytes.
func (s *site) api(right auth.Right, limit int64, next handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := checkOrigin(r)
		if err == nil {
			err = s.server.Admit(r, right)
		}
		if err == nil && limit > 0 && r.ContentLength > limit {
			err = server.Invalid(tooLarge(limit))
		}
		if err == nil {
			err = next(withPatience(w, r, limit, s.server.Options().StallTime))
		}
		if err != nil {
			s.fail(w, r, err)
		}
	})
}

// checkOrigin holds a GET to the rule for a POST, since a download is work too.
func checkOrigin(r *http.Request) error {
	post := *r
	post.Method = http.MethodPost
	if new(http.CrossOriginProtection).Check(&post) != nil {
		return server.Status(fmt.Errorf("%w: the request comes from another site's page", engine.ErrDenied))
	}
	return nil
}

func (s *site) call(w http.ResponseWriter, r *http.Request) error {
	if r.URL.RawQuery != "" {
		return server.Invalid(errors.New("a call takes its request as JSON in the body of a POST, and no query parameters"))
	}
	s.gateway.ServeHTTP(w, r)
	return nil
}

func (s *site) fail(w http.ResponseWriter, r *http.Request, err error) {
	runtime.HTTPError(r.Context(), s.gateway, marshaler, w, r, err)
}

// onBehalf returns a context whose calls carry the request's token.
func onBehalf(r *http.Request) context.Context {
	return metadata.NewOutgoingContext(r.Context(), metadata.MD{"authorization": r.Header.Values("Authorization")})
}
