package server_test

import (
	"strings"
	"testing"

	"google.golang.org/grpc/codes"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/auth"
)

// startShop returns a client that is kept to shop:*. Every other name holds "secret".
func startShop(t *testing.T) *fixture {
	f := startGuarded(t, server.Options{})
	f.write(add("shop:a", "1", "2"), add("shop:b", "2"), add("shop_secret", "1"), set("1", "secret_age", "30", 0),
		save("shop:both", "all('shop:*')"), save("shop:leak", "shop:a AND shop_secret"), save("shop:wide", "NOT any('sh*')"),
		save("secret_saved", "shop:b"))
	f.exportMessages(&throngv1.ExportRequest{Expression: "shop_secret", Changes: &throngv1.Changes{Feed: "shop:feed"}})
	f.exportMessages(&throngv1.ExportRequest{Expression: "shop:a", Changes: &throngv1.Changes{Feed: "secret_feed"}})
	_, err := f.count("shop_secret") // leaves a plan, which the scope must not find
	check(t, err)
	return f.as([]auth.Right{auth.Read, auth.Write}, "shop:*")
}

func failsDiscreetly(t *testing.T, request string, err error) {
	t.Helper()
	if err == nil || strings.Contains(err.Error(), "secret") && !strings.Contains(strings.ToLower(request), "secret") {
		t.Errorf("%s gave %v", request, err)
	}
}

func TestNamePatternsHoldInQueries(t *testing.T) {
	f, ctx := startShop(t), t.Context()
	f.wantIDs("@shop:both", "2")
	f.wantIDs("any('shop:*') AND NOT SHOP:B", "1")
	for _, e := range []string{"shop_secret", "SHOP_SECRET", "secret_age > 1", "@secret_saved", "secret_saved", "@shop:leak", "@shop:wide",
		"any('*')", "any('shop?*')", "atleast(1, 's*')", "shop_secre", "shop:secrt", "@secre_saved"} {
		_, count := f.count(e)
		_, explain := f.Explain(ctx, &throngv1.ExplainRequest{Expression: e})
		_, page := f.ListIds(ctx, &throngv1.ListIdsRequest{Expression: e})
		_, contains := f.Contains(ctx, &throngv1.ContainsRequest{Expressions: []string{e}, Ids: []string{"1"}})
		export := f.tryExport(&throngv1.ExportRequest{Expression: e})
		changes := f.tryExport(&throngv1.ExportRequest{Expression: e, Changes: &throngv1.Changes{Feed: "shop:new"}})
		for _, err := range []error{count, explain, page, contains, export, changes, f.tryWrite(save("shop:new", e))} {
			refused(t, err, codes.InvalidArgument, server.ReasonExpression)
			failsDiscreetly(t, e, err)
		}
		if batch, err := f.BatchCount(ctx, &throngv1.BatchCountRequest{Expressions: []string{e}}); err != nil || batch.Results[0].GetError() == nil {
			t.Errorf("a batch with %s gave %v, %v", e, batch, err)
		}
	}
	for _, column := range []string{"secret_age", "secre_age"} {
		failsDiscreetly(t, column, f.tryExport(&throngv1.ExportRequest{Expression: "shop:a", Columns: []string{column}}))
	}
}

func TestNamePatternsHoldInListingsAndFeeds(t *testing.T) {
	f := startShop(t)
	var names []string
	for _, info := range f.allNames(2) {
		names = append(names, info.GetName()+"="+info.GetExpression())
	}
	equal(t, names, "shop:a=", "shop:b=", "shop:both=all('shop:*')", "shop:leak=", "shop:wide=")
	feeds, err := f.ListFeeds(t.Context(), &throngv1.ListFeedsRequest{})
	if len(feeds.GetFeeds()) != 1 || strings.Contains(feeds.String(), "secret") {
		t.Errorf("the feeds are %v, %v", feeds, err)
	}
	for _, feed := range []string{"secret_feed", "shop:feed"} {
		failsDiscreetly(t, feed, f.tryExport(&throngv1.ExportRequest{Expression: "shop:a", Changes: &throngv1.Changes{Feed: feed, Reset_: true}}))
	}
	for _, feed := range []string{"secret_feed", "secre_feed"} {
		_, err = f.DropFeed(t.Context(), &throngv1.DropFeedRequest{Feed: feed})
		failsDiscreetly(t, feed, err)
	}
}

func TestNamePatternsHoldInWritesAndImports(t *testing.T) {
	f := startShop(t)
	drop := func(name string) *throngv1.Change {
		return &throngv1.Change{Change: &throngv1.Change_Drop{Drop: &throngv1.Drop{Name: name}}}
	}
	f.write(drop("@shop:both"), drop("@shop:wide"), add("shop:c", "3"))
	for _, change := range []*throngv1.Change{
		add("shop_secret", "2"), add("other"), remove("shop_secret", "1"), remove("shop:secrt", "1"), set("1", "secret_age", "1", 0),
		record("visit", "1", "", ""), save("other", "shop:a"), drop("@secret_saved"), drop("shop:b"), pin("shop_secret", 0),
	} {
		failsDiscreetly(t, change.String(), f.tryWrite(add("shop:c", "4"), change))
	}
	for _, request := range []*throngv1.ImportRequest{
		rows([]uint32{4}, "shop:c", "other"),
		bitmap(&throngv1.TagBitmap{Tag: "other"}),
		{Part: &throngv1.ImportRequest_TableRows{TableRows: &throngv1.TableRows{Columns: []*throngv1.Column{{Name: "other"}}}}},
		{Part: &throngv1.ImportRequest_EventRows{EventRows: &throngv1.EventRows{Events: []string{"other"}}}},
		{Part: &throngv1.ImportRequest_EventRows{EventRows: &throngv1.EventRows{Events: []string{"shop:e"}, PartOf: []string{"shop"}}}},
	} {
		_, err := f.load(rows([]uint32{4}, "shop:c"), request, commit(false, false))
		refused(t, err, codes.PermissionDenied, server.ReasonDenied)
	}
	_, err := f.load(rows([]uint32{5}, "shop:c"), commit(false, false))
	check(t, err)
	f.wantIDs("shop:c", "3", "5")
}
