package server

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/auth"
)

type accessService struct {
	throngv1.UnimplementedAccessServiceServer
	accounts *auth.Accounts
	log      *slog.Logger
}

func (s *accessService) AddAccount(ctx context.Context, request *throngv1.AddAccountRequest) (*throngv1.AddAccountResponse, error) {
	if len(request.GetRights()) == 0 {
		return nil, invalidf("an account needs at least one right")
	}
	token := auth.NewToken()
	err := s.accounts.Update(request.GetName(), func(a *auth.Account, exists bool) error {
		if exists {
			return failure(codes.FailedPrecondition, ReasonConflict, fmt.Sprintf("the account %q exists already; revoke it, or rotate its token", a.Name))
		}
		for _, right := range slices.Compact(slices.Sorted(slices.Values(request.GetRights()))) {
			a.Rights = append(a.Rights, rights[right])
		}
		a.Names, a.Token = request.GetNames(), auth.Hash(token)
		return nil
	})
	return &throngv1.AddAccountResponse{Token: token}, s.logged(ctx, "added an account", request.GetName(), err)
}

func (s *accessService) RotateToken(ctx context.Context, request *throngv1.RotateTokenRequest) (*throngv1.RotateTokenResponse, error) {
	token := auth.NewToken()
	err := s.accounts.Update(request.GetName(), func(a *auth.Account, exists bool) error {
		switch {
		case !exists:
			return fmt.Errorf("%w: there is no account %.80q", engine.ErrUnknownName, a.Name)
		case a.Token == "": // a token would not be bound by its rules
			return failure(codes.FailedPrecondition, ReasonConflict, fmt.Sprintf("the account %q signs in with a password, and has no token", a.Name))
		}
		a.Token = auth.Hash(token)
		return nil
	})
	return &throngv1.RotateTokenResponse{Token: token}, s.logged(ctx, "rotated a token", request.GetName(), err)
}

func (s *accessService) RevokeAccount(ctx context.Context, request *throngv1.RevokeAccountRequest) (*throngv1.RevokeAccountResponse, error) {
	err := s.accounts.Remove(request.GetName())
	return &throngv1.RevokeAccountResponse{}, s.logged(ctx, "revoked an account", request.GetName(), err)
}

func (s *accessService) logged(ctx context.Context, what, name string, err error) error {
	if err == nil {
		s.log.Info(what, "account", name, "by", auth.From(ctx).Name)
	}
	return err
}

func (s *accessService) ListAccounts(_ context.Context, request *throngv1.ListAccountsRequest) (*throngv1.ListAccountsResponse, error) {
	reply, bytes := &throngv1.ListAccountsResponse{}, 0
	for _, a := range s.accounts.List() {
		if a.Name <= request.GetAfter() {
			continue
		}
		info := &throngv1.AccountInfo{Name: a.Name, Names: a.Names, Created: a.Created.Format(time.RFC3339), Disabled: a.Disabled}
		for number, right := range rights {
			if slices.Contains(a.Rights, right) {
				info.Rights = append(info.Rights, number)
			}
		}
		slices.Sort(info.Rights)
		if bytes += proto.Size(info); bytes > replyBudget {
			break
		}
		reply.Accounts = append(reply.Accounts, info)
	}
	return reply, nil
}
