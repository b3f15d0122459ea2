package server

import (
	"errors"
	"fmt"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/grammar"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/auth"
	"github.com/throngdb/throng/server/queue"
)

// The reasons that a failed call gives in its google.rpc.ErrorInfo.
const (
	ReasonExpression   = "EXPRESSION"
	ReasonInvalid      = "INVALID"
	ReasonUnknownName  = "UNKNOWN_NAME"
	ReasonShrink       = "SHRINK"
	ReasonConflict     = "CONFLICT"
	ReasonRepeatedID   = "REPEATED_ID"
	ReasonDayLoaded    = "DAY_LOADED"
	ReasonLoadedBefore = "LOADED_BEFORE"
	ReasonExpired      = "EXPIRED"
	ReasonFeedChanged  = "FEED_CHANGED"
	ReasonSuperseded   = "SUPERSEDED"
	ReasonTextIDs      = "TEXT_IDS"
	ReasonKeyReused    = "KEY_REUSED"
	ReasonNotEmpty     = "NOT_EMPTY"
	ReasonBadBackup    = "BAD_BACKUP"
	ReasonNoSpace      = "NO_SPACE"
	ReasonDamaged      = "DAMAGED"
	ReasonStorage      = "STORAGE_FAILED"
	ReasonClosed       = "CLOSED"
	ReasonToken        = "TOKEN"
	ReasonDenied       = "DENIED"
	ReasonOverloaded   = "OVERLOADED"
	ReasonStalled      = "STALLED"
	ReasonUnavailable  = "UNAVAILABLE"
	ReasonNotClustered = "NOT_IN_A_CLUSTER"
)

var failures = []struct {
	err    error
	code   codes.Code
	reason string
}{
	{auth.ErrUnauthenticated, codes.Unauthenticated, ReasonToken},
	{engine.ErrDenied, codes.PermissionDenied, ReasonDenied},
	{queue.ErrOverloaded, codes.ResourceExhausted, ReasonOverloaded},
	{errStalled, codes.DeadlineExceeded, ReasonStalled},
	{engine.ErrUnknownName, codes.NotFound, ReasonUnknownName},
	{engine.ErrShrink, codes.FailedPrecondition, ReasonShrink},
	{engine.ErrConflict, codes.FailedPrecondition, ReasonConflict},
	{engine.ErrRepeatedID, codes.InvalidArgument, ReasonRepeatedID},
	{engine.ErrDayLoaded, codes.FailedPrecondition, ReasonDayLoaded},
	{engine.ErrLoadedBefore, codes.AlreadyExists, ReasonLoadedBefore},
	{engine.ErrExpired, codes.Aborted, ReasonExpired},
	{engine.ErrFeedChanged, codes.FailedPrecondition, ReasonFeedChanged},
	{engine.ErrSuperseded, codes.Aborted, ReasonSuperseded},
	{engine.ErrTextIDs, codes.FailedPrecondition, ReasonTextIDs},
	{engine.ErrInvalid, codes.InvalidArgument, ReasonInvalid},
	{engine.ErrKeyReused, codes.AlreadyExists, ReasonKeyReused},
	{engine.ErrNotEmpty, codes.FailedPrecondition, ReasonNotEmpty},
	{engine.ErrBadBackup, codes.InvalidArgument, ReasonBadBackup},
	{engine.ErrNoSpace, codes.ResourceExhausted, ReasonNoSpace},
	{engine.ErrDamaged, codes.DataLoss, ReasonDamaged},
	{engine.ErrFailed, codes.Internal, ReasonStorage},
	{engine.ErrClosed, codes.Unavailable, ReasonClosed},
	{engine.ErrUnavailable, codes.Unavailable, ReasonUnavailable},
	{engine.ErrNotClustered, codes.Unimplemented, ReasonNotClustered},
}

// maxStatusText bounds each text in a status, which travels in headers that
// many clients limit to a few kilobytes.
const maxStatusText = 1 << 10

func statusOf(err error) error {
	if _, ok := status.FromError(err); ok {
		return err
	}
	if bad, ok := errors.AsType[*grammar.Error](err); ok {
		return failure(codes.InvalidArgument, ReasonExpression, err.Error(), expressionError(bad, maxStatusText))
	}
	for _, f := range failures {
		if errors.Is(err, f.err) {
			return failure(f.code, f.reason, err.Error())
		}
	}
	return status.FromContextError(err).Err()
}

func failure(code codes.Code, reason, message string, details ...protoadapt.MessageV1) error {
	plain := status.New(code, clip(strings.ToValidUTF8(message, "\uFFFD"), maxStatusText))
	detailed, err := plain.WithDetails(append(details, &errdetails.ErrorInfo{Domain: "throng", Reason: reason})...)
	if err != nil {
		return plain.Err()
	}
	return detailed.Err()
}

// Invalid returns err as the status of a bad request, unless it wraps a call's.
func Invalid(err error) error {
	if call, ok := errors.AsType[CallError](err); ok {
		return call
	}
	return invalidf("%v", err)
}

// CallError is the error of a call that failed with a status.
type CallError interface {
	error
	GRPCStatus() *status.Status
}

// Status returns err as the status that a call would fail with.
func Status(err error) error { return statusOf(err) }

func invalidf(format string, args ...any) error {
	return failure(codes.InvalidArgument, ReasonInvalid, fmt.Sprintf(format, args...))
}

// expressionError describes err in two texts of at most size bytes each.
func expressionError(err *grammar.Error, size int) *throngv1.ExpressionError {
	return &throngv1.ExpressionError{
		Message: clip(err.Message, size),
		Line:    uint32(err.Line),
		Column:  uint32(err.Column),
		Excerpt: clip(err.Excerpt, size),
	}
}

// Reason returns the reason that a failed call gave, or "" if it gave none.
func Reason(err error) string {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return info.GetReason()
		}
	}
	return ""
}
