package server_test

import (
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

func TestCountAndExplainAgree(t *testing.T) {
	f := start(t)
	version := f.write(add("a", "1", "2", "ann"), add("b", "2", "3"))
	count, err := f.Count(t.Context(), &throngv1.CountRequest{Expression: "a & !b"})
	check(t, err)
	explained, err := f.Explain(t.Context(), &throngv1.ExplainRequest{Expression: "a & !b"})
	check(t, err)
	equal(t, []uint64{count.GetCount(), explained.GetCount(), count.GetVersion(), explained.GetVersion()}, 2, 2, version, version)
	if explained.GetExpression() != "a AND NOT b" || explained.GetPlan() == "" || len(explained.GetKernels()) == 0 {
		t.Fatal(explained)
	}
}

func TestAnExpressionErrorGivesItsPlace(t *testing.T) {
	f := start(t)
	f.write(add("member"))
	_, err := f.Count(t.Context(), &throngv1.CountRequest{Expression: "member AND\n  membr"})
	refused(t, err, codes.InvalidArgument, server.ReasonExpression)
	place := status.Convert(err).Details()[0].(*throngv1.ExpressionError)
	if place.GetLine() != 2 || place.GetColumn() != 3 || place.GetExcerpt() != "  membr\n  ^" {
		t.Fatal(place)
	}
	_, err = f.Count(t.Context(), &throngv1.CountRequest{Expression: "member", AsOf: "soon"})
	refused(t, err, codes.InvalidArgument, server.ReasonInvalid)
}

func TestBatchCountAnswersEachExpression(t *testing.T) {
	f := start(t)
	f.write(add("a", "1", "2"))
	reply, err := f.BatchCount(t.Context(), &throngv1.BatchCountRequest{Expressions: []string{"a", "a AND", "NOT a"}})
	check(t, err)
	if r := reply.GetResults(); len(r) != 3 || r[0].GetCount() != 2 || r[1].GetError() == nil || r[2].GetError() != nil {
		t.Fatal(reply)
	}
}

func TestTheLargestBatchOfMistakesFitsOneReply(t *testing.T) {
	f := start(t)
	mistake := strings.Repeat("𐐀", 70) + " " + strings.Repeat("𐐀", 70)
	request := &throngv1.BatchCountRequest{Expressions: slices.Repeat([]string{mistake}, 10_000)}
	reply, err := f.BatchCount(t.Context(), request)
	check(t, err)
	if reply.GetResults()[9_999].GetError() == nil {
		t.Fatal("the last expression has no error")
	}
	request.Expressions = append(request.Expressions, "a")
	_, err = f.BatchCount(t.Context(), request)
	refused(t, err, codes.InvalidArgument, server.ReasonInvalid)
}
