package server

import (
	"context"
	"fmt"
	"net"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/auth"
)

// guard sees a call's headers before its body is read, so that a stranger
// cannot make the server hold or decode anything.
func (s *Server) guard(ctx context.Context, info *tap.Info) (context.Context, error) {
	find := s.methods[info.FullMethodName]
	if find == nil {
		return ctx, status.Errorf(codes.Unimplemented, "this server has no call %.200q", info.FullMethodName)
	}
	m := find()
	if m.public {
		return ctx, nil
	}
	p, err := s.caller(ctx, info.Header["authorization"])
	if err == nil {
		err = m.allow(p)
	}
	if err != nil {
		err = statusOf(err)
		s.metrics.failed(m.name, err)
		return ctx, err
	}
	return auth.With(ctx, p), nil
}

func (s *Server) caller(ctx context.Context, authorization []string) (*auth.Principal, error) {
	from, ok := peer.FromContext(ctx)
	switch {
	case !ok:
		return nil, auth.ErrUnauthenticated
	case from.LocalAddr.Network() == "unix": // the directory's socket, which its permissions guard
		return auth.Owner, nil
	}
	return s.signIn(from.LocalAddr, authorization)
}

func (s *Server) signIn(local net.Addr, authorization []string) (*auth.Principal, error) {
	if len(authorization) == 0 {
		return s.options.Accounts.Anonymous(local)
	}
	scheme, token, _ := strings.Cut(authorization[0], " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return nil, fmt.Errorf(`%w: the authorization header must be "Bearer TOKEN"`, auth.ErrUnauthenticated)
	}
	return s.options.Accounts.ByToken(token)
}

func (m *method) allow(p *auth.Principal) error {
	if m.right == "" {
		return fmt.Errorf("%w: %s does not declare the right that it needs", engine.ErrDenied, m.name)
	}
	return p.Require(m.right)
}

// allowRequest has the rules that depend on what a message holds.
func allowRequest(p *auth.Principal, request any) error {
	switch r := request.(type) {
	case *throngv1.ExportRequest:
		if changes := r.GetChanges(); changes != nil && !changes.GetAgain() { // the feed notes the offer
			return p.Require(auth.Write)
		}
	case *throngv1.WriteRequest:
		for _, change := range r.GetChanges() {
			if change.GetSetTimeZone() != nil {
				return p.Require(auth.Admin)
			}
		}
	case *throngv1.ImportRequest:
		if p.Scope.HidesNames() {
			return allowImport(p, r)
		}
	}
	return nil
}

func allowImport(p *auth.Principal, request *throngv1.ImportRequest) error {
	var names []string
	switch part := request.GetPart().(type) {
	case *throngv1.ImportRequest_TagRows:
		names = part.TagRows.GetTags()
	case *throngv1.ImportRequest_TagBitmap:
		names = []string{part.TagBitmap.GetTag()}
	case *throngv1.ImportRequest_TableRows:
		for _, column := range part.TableRows.GetColumns() {
			names = append(names, column.GetName())
		}
	case *throngv1.ImportRequest_EventRows:
		names = append(names, part.EventRows.GetEvents()...)
		for _, whole := range part.EventRows.GetPartOf() {
			if whole != "" { // replacing a day reaches all of its parts
				names = append(names, whole, whole+":*")
			}
		}
	case *throngv1.ImportRequest_Commit:
	default:
		return fmt.Errorf("%w: this part of an import needs a token for all names", engine.ErrDenied)
	}
	return p.RequireNames(names...)
}
