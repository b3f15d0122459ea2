package cluster_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/keys"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/server/auth"
	"github.com/throngdb/throng/server/cluster/clustertest"
)

func TestAMissingShardIsNamed(t *testing.T) {
	f := newFixture(t)
	a, b, c := f.start(1), f.start(2), f.start(2)
	f.add(a, "t", 1, chunk)
	_, err := a.DB.Write(t.Context(), engine.Set{ID: "1", Attribute: "postcode", Value: "N1", Create: true})
	must(t, err)
	b.Close()
	f.wantCount(a, "t", 2)
	c.Close()
	eventually(func() bool { return a.FewestReplicas() == 0 }) // or a write could begin its vote
	refused := make(chan error)
	go func() {
		_, err := a.DB.Write(t.Context(), engine.Set{ID: "1", Attribute: "postcode", Value: "10115"})
		refused <- err
	}()
	go func() {
		_, err := a.DB.NewImport().Commit(t.Context(), engine.CommitOptions{})
		refused <- err
	}()
	_, err = a.DB.Count(t.Context(), "t")
	for _, err := range []error{err, <-refused, <-refused} {
		wantError(t, err, engine.ErrUnavailable, "shard 2/2 has no live replica")
	}
	f.add(a, "t", chunk+1) // which needs only the log
	f.startIn(b.Dir, 2)
	f.wantCount(a, "t", 3)
}

func TestPagesGoOnAtTheirVersionOnAnyNode(t *testing.T) {
	f := newFixture(t)
	nodes := []*clustertest.Node{f.start(1), f.start(2), f.start(2)}
	want := []string{"1", "2", "1048576", "1048577", "2097152", "ann"}
	f.add(nodes[0], "t", 1, 2, chunk, chunk+1, 2*chunk, "ann")
	var got []string
	for i, token := 0, ""; i == 0 || token != ""; i++ {
		db := nodes[i%len(nodes)].DB
		must(t, db.Sync(t.Context()))
		page, err := db.Page(t.Context(), engine.Query{Expression: "t"}, 1, token)
		must(t, err)
		got, token = append(got, page.IDs...), page.NextToken
		if f.add(nodes[0], "t", 2*chunk+1+i, chunk+2+i); i == 2 {
			nodes[1].Close()
			nodes = slices.Delete(nodes, 1, 2)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("paged %v, want %v", got, want)
	}
}

func TestANodeThatIsCutOffAnswersNothingUntilItIsBack(t *testing.T) {
	f := newFixture(t)
	f.options.Shards = 1
	a, network := f.start(1), clustertest.NewNetwork(t)
	f.options.URL = "nats://" + network.Link("b", "nats", f.nats.Address)
	b := f.start(1)
	f.add(b, "t", 1)
	network.Cut("b")
	eventually(func() bool { return len(a.Status(t.Context()).Nodes) == 1 })
	f.add(a, "t", 2)
	_, err := b.DB.Count(t.Context(), "t")
	wantError(t, err, engine.ErrUnavailable, "lost touch")
	network.Heal("b")
	eventually(func() bool { return b.Ready() == nil })
	f.wantCount(b, "t", 2)
	f.add(b, "t", 3)
	f.wantCount(a, "t", 3)
}

func TestOneShardsRefusalUndoesAWriteOnAll(t *testing.T) {
	f := newFixture(t)
	a, b := f.start(1), f.start(2)
	large := engine.Record{Event: "paid", ID: fmt.Sprint(chunk), Time: value.DayStart(1), Amount: value.Number{Mantissa: 9e17}, Create: true}
	add := func(id string) engine.Add { return engine.Add{Tag: "t", IDs: []string{id}, Create: true} }
	once := engine.Once{Key: "first"}
	first, err := a.DB.WriteOnce(t.Context(), once, add("1"), large)
	must(t, err)
	if again, err := b.DB.WriteOnce(t.Context(), once, add("1"), large); err != nil || again != first {
		t.Errorf("a repeat gave version %d (%v), want %d", again, err, first)
	}
	_, err = a.DB.Write(t.Context(), add("2"), large)
	wantError(t, err, engine.ErrInvalid, "more than 18 digits")

	flaw := errors.New("unreadable")
	stretch := engine.Stretch{Reader: engine.Reader{Stream: "s", Group: "g"}, Position: "4", Entries: []engine.Entry{
		{Changes: []engine.Change{add("3")}},
		{Changes: []engine.Change{add("4"), large, engine.Set{ID: "4", Attribute: "x", Value: "a", Create: true}, engine.Set{ID: "4", Attribute: "x", Value: "1"}}},
		{Flaw: flaw},
		{Changes: []engine.Change{add("ann")}},
	}}
	_, refusals, err := a.DB.Ingest(t.Context(), stretch)
	if must(t, err); len(refusals) != 2 || refusals[0].Index != 1 || !errors.Is(refusals[1].Err, flaw) {
		t.Fatalf("refused %v", refusals)
	}
	stretch.Entries = slices.Delete(stretch.Entries, 1, 3)
	if next, _, err := b.DB.Ingest(t.Context(), stretch); err != nil || next.Applied != 2 {
		t.Fatalf("ingested up to %+v, %v", next, err)
	}
	f.wantCount(a, "t", 3)
	f.wantCount(b, "count(paid) = 1", 1)
}

func TestWritesThatShareAnEntryAreJudgedOneByOne(t *testing.T) {
	f := newFixture(t)
	a := f.start(1)
	_, brake := f.startBraked(2)
	pay := func(id int, amount int64) engine.Record {
		return engine.Record{Event: "paid", ID: fmt.Sprint(id), Time: value.DayStart(1), Amount: value.Number{Mantissa: amount}, Create: true}
	}
	// The first write holds the others back. Each key comes twice.
	burst := func(amount func(key int) int64) (versions []uint64, errs []error) {
		versions, errs = make([]uint64, 40), make([]error, 40)
		brake.isOn.Store(true)
		var writers sync.WaitGroup
		for i := range errs {
			writers.Go(func() {
				key := i / 2
				versions[i], errs[i] = a.DB.WriteOnce(t.Context(), engine.Once{Key: fmt.Sprint(key, amount(key))}, pay(key%2*chunk+key, amount(key)))
			})
		}
		time.Sleep(100 * time.Millisecond)
		brake.isOn.Store(false)
		writers.Wait()
		return versions, errs
	}
	versions, errs := burst(func(int) int64 { return 6e17 })
	must(t, errors.Join(errs...))
	for i, version := range versions {
		if version != versions[i^1] {
			t.Errorf("a repeat gave version %d, want %d", version, versions[i^1])
		}
	}
	if entries := len(slices.Compact(slices.Sorted(slices.Values(versions)))); entries == len(versions)/2 {
		t.Error("no writes shared an entry")
	}
	_, errs = burst(func(key int) int64 { return map[bool]int64{true: 7e17, false: 1}[key == 7] })
	for i, err := range errs {
		if (i/2 == 7) != errors.Is(err, engine.ErrInvalid) {
			t.Errorf("write %d gave %v", i, err)
		}
	}
	f.wantCount(a, "count(paid) = 2", 19)
	f.wantCount(a, "count(paid) = 1", 1)
}

func TestLargeQuestionsAndAnswersTravelInPieces(t *testing.T) {
	f := newFixture(t)
	a, _ := f.start(1), f.start(2)
	const users = 200_000
	ids, scores := engine.IDs{}, engine.Column{Name: "score", Kind: engine.NumberAttribute}
	for i := range uint32(users) { // too many distinct values for a percentile in one pass
		ids.Integers, scores.Numbers = append(ids.Integers, i*11), append(scores.Numbers, value.Number{Mantissa: int64(i+1) * 1_000_003})
	}
	im := a.DB.NewImport()
	must(t, im.AddTable(t.Context(), ids, []engine.Column{scores}, nil))
	_, err := im.Commit(t.Context(), engine.CommitOptions{})
	must(t, err)
	s, err := a.DB.Current().Segment(engine.Query{Expression: "score > 0"})
	must(t, err)
	b, err := s.Breakdown(t.Context(), engine.BreakdownOptions{By: "score"})
	if must(t, err); b.Summary.Percentiles[3].Value != fmt.Sprint(users/2*1_000_003) {
		t.Errorf("the percentiles are %v", b.Summary.Percentiles)
	}
	if contains, err := s.Contains(t.Context(), ids.Strings()); err != nil || slices.Contains(contains, false) {
		t.Errorf("not all users are contained: %v", err)
	}
}

func TestKeysCannotBeCopiedIn(t *testing.T) {
	a := newFixture(t).start(1)
	_, err := a.DB.CopyKeys(t.Context(), []engine.KeyCopy{{Name: []byte("tag:t"), Draft: new(keys.Draft)}}, engine.CopyOptions{})
	wantError(t, err, engine.ErrNotClustered, "holds no Redis keys")
}

func TestAScopeHoldsOnEveryShard(t *testing.T) {
	f := newFixture(t)
	a, _ := f.start(1), f.start(2)
	f.add(a, "secret", chunk)
	_, err := a.DB.Write(t.Context(), engine.Set{ID: fmt.Sprint(chunk), Attribute: "open", Value: "ann@example.com", Create: true})
	must(t, err)
	scope, err := engine.NewScope([]string{"open*"}, true)
	must(t, err)
	ctx := engine.WithScope(t.Context(), scope)
	_, err = a.DB.Write(ctx, engine.Remove{Tag: "secret", IDs: []string{fmt.Sprint(chunk)}})
	wantError(t, err, engine.ErrDenied, "may not use")
	// Only the other shard has the value, which its error would quote.
	counts, err := a.DB.View(ctx).CountAll(ctx, []string{"open", "all()"}, "")
	if must(t, err); counts[0].Mistake == nil || counts[0].Mistake.Message != "open is not a yes/no attribute, so it needs a comparison" || counts[1].Count != 1 {
		t.Errorf("counted %+v", counts)
	}
	if c, err := a.DB.View(ctx).Complete(ctx, "open = 'a", 5); err != nil || len(c.Candidates) > 0 {
		t.Errorf("offered %+v, %v", c, err)
	}
	if c, err := a.DB.Current().Complete(t.Context(), "sec", 5); err != nil || c.Candidates[0].Users != 1 {
		t.Errorf("offered %+v, %v", c, err)
	}
}

func TestATagExpiresOnEveryShard(t *testing.T) {
	f := newFixture(t)
	a, b := f.start(1), f.start(2)
	f.add(a, "t", 1, chunk)
	_, err := a.DB.Write(t.Context(), engine.Expire{Tag: "t", At: time.Now()})
	must(t, errors.Join(err, a.DB.Sweep(t.Context())))
	_, err = b.DB.Count(t.Context(), "t")
	wantError(t, err, nil, "unknown")
}

func TestAccountsAreTheSameOnEveryNode(t *testing.T) {
	f := newFixture(t)
	dir, token := t.TempDir(), auth.NewToken()
	before, err := auth.Open(dir)
	must(t, err)
	must(t, before.Update("mailer", func(a *auth.Account, _ bool) error {
		a.Rights, a.Token = []auth.Right{auth.Read}, auth.Hash(token)
		return nil
	}))
	a, b := f.startIn(dir, 1), f.start(2)
	_, err = b.Accounts.ByToken(token)
	must(t, err)
	a.Close()
	c := f.start(1)
	must(t, b.Accounts.Remove("mailer"))
	// The first node comes back with the account in its directory.
	for _, n := range []*clustertest.Node{b, c, f.startIn(dir, 1)} {
		_, err = n.Accounts.ByToken(token)
		wantError(t, err, auth.ErrUnauthenticated, "")
	}
}

func TestWhyRefusesWhatAnyShardWould(t *testing.T) {
	f := newFixture(t)
	a, _ := f.start(1), f.start(2)
	_, err := a.DB.Write(t.Context(),
		engine.Set{ID: "5", Attribute: "flag", Value: "yes", Create: true}, engine.Set{ID: fmt.Sprint(chunk), Attribute: "flag", Value: "maybe"})
	must(t, err)
	s, err := a.DB.Current().Segment(engine.Query{Expression: "flag"})
	must(t, err)
	if reasons, err := s.Why(t.Context(), "5"); err == nil {
		t.Errorf("gave %v for an attribute that is not yes or no", reasons)
	}
}

func TestAFeedsVersionsKeepRisingAfterAMoveIn(t *testing.T) {
	single, err := engine.Open(t.TempDir(), engine.Options{Create: true})
	must(t, err)
	defer func() { must(t, single.Close()) }()
	for i := range 50 {
		_, err := single.Write(t.Context(), engine.Add{Tag: "t", IDs: []string{fmt.Sprint(i)}, Create: true})
		must(t, err)
	}
	send := func(db *engine.DB) uint64 {
		delta, err := db.Changes(t.Context(), engine.FeedQuery{Feed: "f", Expression: "t"})
		must(t, err)
		must(t, db.ConfirmChanges(t.Context(), "f", delta.Version))
		return delta.Version
	}
	before := send(single)
	var backup bytes.Buffer
	must(t, single.Current().Backup(t.Context(), &backup))

	f := newFixture(t)
	a, _ := f.start(1), f.start(2)
	_, err = a.DB.Restore(t.Context(), &backup, false)
	must(t, err)
	if first, second := send(a.DB), send(a.DB); first <= before || second <= first {
		t.Errorf("the feed went from version %d to %d and %d", before, first, second)
	}
}
