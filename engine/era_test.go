package engine

import (
	"io"
	"testing"
)

func TestAnErasureEndsEarlierVersions(t *testing.T) {
	db := openWith(t, tagged("a", "1", "2", "ann"), given("1", "plan", "gold"))
	ctx, old, q := t.Context(), db.Current(), Query{Expression: "a"}
	segment := segmentOf(t, old, "a")
	page, err := db.Page(ctx, q, 1, "")
	must(t, err)
	wantError(t, old.Backup(ctx, writerFunc(func(data []byte) (int, error) {
		erase(t, db, "ann")
		return len(data), nil
	})), ErrExpired, "erased")
	second := func(_ any, err error) error { return err }
	for _, err := range []error{
		second(db.Page(ctx, q, 1, page.NextToken)), second(old.Segment(q)), second(segment.Count(ctx)), second(segment.Contains(ctx, []string{"ann"})),
		second(segment.Explain(ctx)), second(segment.Why(ctx, "ann")), second(old.Profile(ctx, "ann", "")), second(segment.Waterfall(ctx)),
		second(old.CountAll(ctx, []string{"a", "a"}, "")), second(old.Complete(ctx, "plan = '", 5)), segment.WriteRedis(ctx, io.Discard),
		segment.Each(ctx, func(IDs) error { return nil }), old.Backup(ctx, io.Discard),
	} {
		wantError(t, err, ErrExpired, "erased")
	}
	wantIDs(t, db, "a", "1 2")
}
