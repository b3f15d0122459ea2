package server_test

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

func outline(c *throngv1.Clause) string {
	not := map[bool]string{true: "!"}[c.GetNegated()]
	if r := c.GetCondition(); r != nil {
		return not + strings.Join([]string{r.GetFunction(), r.GetName() + r.GetSalt(), r.GetWindow(), r.GetOperator(), strings.Join(r.GetValues(), ",")}, "|")
	}
	var clauses []string
	for _, clause := range c.GetGroup().GetClauses() {
		clauses = append(clauses, outline(clause))
	}
	return fmt.Sprintf("%s%s%d[%s]", not, c.GetGroup().GetOperator(), c.GetGroup().GetThreshold(), strings.Join(clauses, "; "))
}

func TestParseGivesGroupsAndRows(t *testing.T) {
	client := throngv1.NewInsightServiceClient(start(t).conn)
	for text, want := range map[string]string{
		"`a b` & !(x not in ('p', 2) | @v)":  "AND0[|a b|||; !OR0[|x||NOT IN|'p',2; @|v|||]]",
		"count(e in last 2 weeks) >= 3":      "count|e|IN LAST 14 DAYS|>=|3",
		"not not x is not null":              "|x||IS NOT NULL|",
		"exactly(2, 't:*', e on today)":      "exactly2[||||'t:*'; |e||ON|TODAY]",
		"bucket('s') between 1 and 2":        "bucket|s||BETWEEN|1,2",
		"near(h, 1, 2, 5km) ^ last(a)>today": "XOR0[near|h|||1,2,5 km; last|a||>|TODAY]",
	} {
		reply, err := client.Parse(t.Context(), &throngv1.ParseRequest{Expression: text})
		check(t, err)
		equal(t, []string{outline(reply.GetRoot())}, want)
	}
	_, err := client.Parse(t.Context(), &throngv1.ParseRequest{Expression: "a AND"})
	refused(t, err, codes.InvalidArgument, server.ReasonExpression)
}

func TestCompleteCountsCodePoints(t *testing.T) {
	f := start(t)
	_, err := f.Write(t.Context(), &throngv1.WriteRequest{Changes: []*throngv1.Change{add("会员", "1", "2")}})
	check(t, err)
	reply, err := throngv1.NewInsightServiceClient(f.conn).Complete(t.Context(), &throngv1.CompleteRequest{Text: "会员 OR 会 AND x", Cursor: proto.Uint32(7)})
	check(t, err)
	want := &throngv1.CompleteResponse{Start: 6, Candidates: []*throngv1.Candidate{{Text: "会员", Kind: throngv1.Kind_KIND_TAG, Users: 2}}}
	if !proto.Equal(reply, want) {
		t.Errorf("got %v", reply)
	}
}
