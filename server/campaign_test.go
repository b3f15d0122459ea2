package server_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

func set(id, attribute, value string, kind throngv1.Kind) *throngv1.Change {
	return &throngv1.Change{Change: &throngv1.Change_Set{
		Set: &throngv1.Set{Id: id, Attribute: attribute, Value: value, Kind: kind, Create: true},
	}}
}

func record(event, id, time, amount string) *throngv1.Change {
	return &throngv1.Change{Change: &throngv1.Change_Record{
		Record: &throngv1.Record{Event: event, Id: id, Time: time, Amount: amount, Create: true},
	}}
}

func save(name, expression string) *throngv1.Change {
	return &throngv1.Change{Change: &throngv1.Change_Save{Save: &throngv1.Save{Name: name, Expression: expression}}}
}

func setTimeZone(name string) *throngv1.Change {
	return &throngv1.Change{Change: &throngv1.Change_SetTimeZone{SetTimeZone: &throngv1.SetTimeZone{Name: name}}}
}

func TestOneWriteTakesEveryKindOfChange(t *testing.T) {
	f := start(t)
	f.write(setTimeZone("Asia/Tokyo"), set("1", "age", "34", 0), set("ann", "age", "29.5", 0),
		record("buy", "ann", "2020-01-01T20:00:00Z", "9.99"), record("buy", "2", "", ""), save("young", "age < 30"))
	f.wantIDs("@young AND sum(buy ON 2020-01-02) = 9.99", "ann")
	f.wantIDs("buy IN LAST 2 DAYS", "2")
	config, err := f.GetConfig(t.Context(), &throngv1.GetConfigRequest{})
	check(t, err)
	equal(t, []string{config.GetTimeZone()}, "Asia/Tokyo")

	for _, c := range []struct {
		bad    *throngv1.Change
		code   codes.Code
		reason string
	}{
		{set("3", "age", "old", 0), codes.InvalidArgument, server.ReasonInvalid},
		{set("3", "age", "1", 99), codes.InvalidArgument, server.ReasonInvalid},
		{set("3", "age", "1", throngv1.Kind_KIND_EVENT), codes.InvalidArgument, server.ReasonInvalid},
		{set("3", "age", "1", throngv1.Kind_KIND_TEXT), codes.FailedPrecondition, server.ReasonConflict},
		{record("buy", "3", "noon", ""), codes.InvalidArgument, server.ReasonInvalid},
		{record("buy", "3", "", "$5"), codes.InvalidArgument, server.ReasonInvalid},
		{save("young", "@young"), codes.InvalidArgument, server.ReasonExpression},
		{setTimeZone("UTC"), codes.FailedPrecondition, server.ReasonConflict},
	} {
		_, err := f.Write(t.Context(), &throngv1.WriteRequest{Changes: []*throngv1.Change{add("a", "4"), c.bad}})
		refused(t, err, c.code, c.reason)
		f.wantIDs("all()", "1", "2", "ann")
	}
}

func (f *fixture) allNames(pageSize uint32) (names []*throngv1.NameInfo) {
	f.t.Helper()
	for request := (&throngv1.ListNamesRequest{PageSize: pageSize}); ; {
		page, err := f.ListNames(f.t.Context(), request)
		check(f.t, err)
		names = append(names, page.GetNames()...)
		if request.PageToken = page.GetNextPageToken(); request.PageToken == "" {
			return names
		}
	}
}

func TestSavedSegmentsFollowTheOtherNamesAtAnyPageSize(t *testing.T) {
	f := start(t)
	f.write(add("z"), set("1", "home", "1,2", throngv1.Kind_KIND_LOCATION),
		record("buy", "1", "2020-01-01", ""), record("buy", "1", "2020-03-01", ""), save("z", "NOT z"), save("a", "buy"))
	for size := range uint32(7) {
		var got []string
		for _, n := range f.allNames(size) {
			got = append(got, fmt.Sprint(n.GetName(), "|", n.GetKind(), "|", n.GetFirstDay(), "|", n.GetLastDay(), "|", n.GetExpression()))
		}
		equal(t, got, "buy|KIND_EVENT|2020-01-01|2020-03-01|", "home|KIND_LOCATION|||", "z|KIND_TAG|||",
			"a|KIND_SAVED_SEGMENT|||buy", "z|KIND_SAVED_SEGMENT|||NOT z")
	}
	_, err := f.ListNames(t.Context(), &throngv1.ListNamesRequest{PageToken: "eHl6"})
	refused(t, err, codes.InvalidArgument, server.ReasonInvalid)
}

func TestLongSavedSegmentsAreListedWhole(t *testing.T) {
	f := start(t)
	long := "all() #" + strings.Repeat("x", 1<<20-10)
	f.write(save("a", long), save("b", long), save("c", long), save("d", long), save("e", long))
	var whole []string
	for _, n := range f.allNames(0) {
		if n.GetExpression() == long {
			whole = append(whole, n.GetName())
		}
	}
	equal(t, whole, "a", "b", "c", "d", "e")
}

func TestEveryQueryWarnsOfAStalledFeed(t *testing.T) {
	f, ctx := start(t), t.Context()
	f.write(record("buy", "1", "2020-01-01", ""))
	const stalled = "buy ON TODAY"
	count, err := f.Count(ctx, &throngv1.CountRequest{Expression: stalled})
	check(t, err)
	want := count.GetWarnings()
	if len(want) != 1 || !strings.Contains(want[0], "2020-01-01") {
		t.Fatalf("the warnings are %q", want)
	}
	batch, err := f.BatchCount(ctx, &throngv1.BatchCountRequest{Expressions: []string{stalled, "buy"}})
	check(t, err)
	equal(t, batch.GetResults()[0].GetWarnings(), want...)
	equal(t, batch.GetResults()[1].GetWarnings())
	page, err := f.ListIds(ctx, &throngv1.ListIdsRequest{Expression: stalled})
	check(t, err)
	equal(t, page.GetWarnings(), want...)
	contains, err := f.Contains(ctx, &throngv1.ContainsRequest{Ids: []string{"1"}, Expressions: []string{stalled}})
	check(t, err)
	equal(t, contains.GetMemberships()[0].GetWarnings(), want...)
	explained, err := f.Explain(ctx, &throngv1.ExplainRequest{Expression: stalled})
	check(t, err)
	equal(t, explained.GetWarnings(), want...)
}

func TestManyWarningsFitInOneReply(t *testing.T) {
	f := start(t)
	a, b := strings.Repeat("a", 256), strings.Repeat("b", 256)
	f.write(record(a, "1", "2020-01-01", ""), record(b, "1", "2020-01-01", ""), save("s", a+" ON TODAY OR "+b+" ON TODAY"))
	reply, err := f.BatchCount(t.Context(), &throngv1.BatchCountRequest{Expressions: slices.Repeat([]string{"@s"}, 10_000)})
	check(t, err)
	if warnings := reply.GetResults()[9_999].GetWarnings(); len(warnings) == 0 {
		t.Fatal("the last result lost its warnings")
	}
}
