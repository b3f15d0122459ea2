package engine

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/throngdb/throng/engine/internal/exec"
	"github.com/throngdb/throng/engine/internal/kernel"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the model test's first seed")
	seeds     = flag.Uint64("seeds", 1, "how many seeds the model test runs")
)

// TestEverySettingAgreesWithTheModel runs the same random writes, restarts and
// expressions under every layout and kernel. Each query is then asked under
// every worker count and strategy, with rewrites on and off.
func TestEverySettingAgreesWithTheModel(t *testing.T) {
	defer func(set string) { must(t, kernel.Use(set)) }(kernel.InstructionSet())
	t.Setenv("THRONG_KERNEL", "")
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		for _, set := range kernel.Supported() {
			must(t, kernel.Use(set))
			for _, layouts := range [][]Layout{{Auto}, {Dense}, {Roaring}, {Both}, {Auto, Auto, Dense, Roaring, Both}} {
				t.Run(fmt.Sprint(seed, set, layouts), func(t *testing.T) {
					r := &trial{T: t, model: newModel(seed), dir: t.TempDir(), layouts: layouts}
					r.run(30)
				})
			}
		}
	}
}

// trial keeps a database and the model in step.
type trial struct {
	*testing.T
	*model
	dir     string
	db      *DB
	layouts []Layout
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *trial) run(steps int) {
	r.open()
	defer func() { must(r, r.db.Close()) }()
	for range 6 {
		r.importTags()
	}
	for range steps {
		pick(r.model, r.importTags, r.write, r.write, r.write, r.refusedWrite, r.restart)()
		r.query()
	}
}

func (r *trial) open() {
	var err error
	// The smaller budget evicts nearly everything as soon as it is loaded.
	r.db, err = Open(r.dir, Options{Create: true, Memory: pick[int64](r.model, 0, 64<<10)})
	must(r, err)
}

// restart closes in good order, or as a crash would: without a checkpoint.
func (r *trial) restart() {
	runtime.GC() // orphans objects, for the checkpoint to delete
	if r.IntN(2) == 0 {
		must(r, r.db.Close())
	} else {
		r.db.applier.stop()
		must(r, r.db.store.Close())
	}
	r.open()
}

func (r *trial) tagName() string { return fmt.Sprint("t", r.IntN(8)) }

func (r *trial) pin(tag string) Pin {
	return Pin{tag, r.layouts[r.IntN(60)%len(r.layouts)]}
}

func (r *trial) write() {
	var changes []Change
	for range 1 + r.IntN(8) {
		users := pick(r.model, r.fewUsers, r.fewUsers, r.fewUsers, r.fewUsers, r.users)()
		switch tag := r.anyTag(); r.IntN(12) {
		case 0:
			if len(r.tags) > 3 {
				changes = append(changes, Drop{tag})
				delete(r.tags, tag)
			}
		case 1:
			tag = r.tagName()
			changes = append(changes, Add{Tag: tag, Create: true}, r.pin(tag))
			r.setTag(tag, nil, true)
		case 2, 3, 4, 5, 6:
			changes = append(changes, Remove{tag, idsOf(users)})
			r.setTag(tag, users, false)
		default:
			changes = append(changes, Add{Tag: tag, IDs: idsOf(users)})
			r.meet(users)
			r.setTag(tag, users, true)
		}
	}
	_, err := r.db.Write(r.Context(), changes...)
	must(r, err)
}

func (r *trial) refusedWrite() {
	_, err := r.db.Write(r.Context(), Add{Tag: r.anyTag(), IDs: idsOf(r.users())}, Add{Tag: "typo", IDs: []string{"1"}})
	if !errors.Is(err, ErrUnknownName) {
		r.Fatalf("adding to an unknown tag gave %v", err)
	}
}

func (r *trial) importTags() {
	im, tag, users, replace := r.db.NewImport(), r.tagName(), r.users(), r.IntN(3) == 0
	_, err := r.db.Write(r.Context(), Add{Tag: tag, Create: true}, r.pin(tag))
	must(r, err)
	if r.IntN(2) == 0 {
		users = slices.DeleteFunc(users, func(user int) bool { return user >= firstText })
		source := roaring.New()
		for _, id := range idsOf(users) {
			n, _ := IntegerID(id)
			source.Add(n)
		}
		source.RunOptimize()
		portable, err := source.ToBytes()
		must(r, errors.Join(err, im.AddRoaring(r.Context(), tag, portable)))
	} else {
		must(r, im.Add(r.Context(), IDs{Texts: idsOf(users)}, tag))
	}
	listed := r.fewUsers()
	must(r, im.Add(r.Context(), IDs{Texts: idsOf(listed)}))
	r.setTag(tag, nil, true)
	known, old := r.known.count(), r.tags[tag]
	if replace {
		delete(r.tags, tag)
	}
	r.meet(slices.Concat(users, listed))
	r.setTag(tag, users, true)

	got, err := im.Commit(r.Context(), CommitOptions{Replace: replace, AllowShrink: true})
	must(r, err)
	want := Imported{
		Version: r.db.Current().Number(), NewUsers: r.known.count() - known, Tags: 1,
		Added:   where(func(user int) bool { return r.tags[tag][user] && !old[user] }).count(),
		Removed: where(func(user int) bool { return !r.tags[tag][user] && old[user] }).count(),
	}
	if got != want {
		r.Fatalf("imported %+v, want %+v", got, want)
	}
}

// query asks one expression under every setting that applies at query time.
func (r *trial) query() {
	text, want := r.expression(r.IntN(4))
	q := Query{Expression: text}
	var segments []*Segment
	for _, literal := range []bool{false, true} {
		for _, strategy := range []exec.Strategy{exec.Planned, exec.AlwaysScan, exec.AlwaysProbe} {
			for _, workers := range []int{1, 4} {
				db := &DB{executor: exec.New(workers, strategy), literal: literal}
				s, err := (&Version{db: db, catalog: r.db.Current().catalog}).Segment(q)
				must(r, err)
				count, err := s.Count(r.Context())
				must(r, err)
				if count != want.count() {
					r.Fatalf("%s: counted %d, want %d (literal %v, strategy %d)\n%s", text, count, want.count(), literal, strategy, s.plan)
				}
				segments = append(segments, s)
			}
		}
	}
	r.checkListing(q, pick(r.model, segments...), r.listing(want))

	asked := append(r.fewUsers(), r.users()...)
	contains, err := pick(r.model, segments...).Contains(r.Context(), idsOf(asked))
	must(r, err)
	for i, user := range asked {
		if contains[i] != want[user] {
			r.Fatalf("%s: contains %s is %v", text, universe[user], contains[i])
		}
	}
}

func (r *trial) checkListing(q Query, s *Segment, want []string) {
	var streamed, paged []string
	integers := roaring.New()
	must(r, s.Each(r.Context(), func(ids IDs) error {
		streamed = append(streamed, ids.Strings()...)
		integers.AddMany(ids.Integers)
		return nil
	}))
	for token := ""; ; {
		page, err := r.db.Page(r.Context(), q, 1+len(want)/(1+r.IntN(5)), token)
		must(r, err)
		if paged, token = append(paged, page.IDs...), page.NextToken; token == "" {
			break
		}
	}
	if !slices.Equal(streamed, want) || !slices.Equal(paged, want) {
		r.Fatalf("%s: streamed %d and paged %d IDs, want %d, in order", q.Expression, len(streamed), len(paged), len(want))
	}

	var portable bytes.Buffer
	err := s.WriteRoaring(r.Context(), &portable)
	if hasTexts := int(integers.GetCardinality()) < len(want); hasTexts != errors.Is(err, ErrTextIDs) {
		r.Fatalf("%s: has text IDs: %v, but roaring gave %v", q.Expression, hasTexts, err)
	} else if !hasTexts {
		written := roaring.New()
		must(r, errors.Join(err, written.UnmarshalBinary(portable.Bytes()), written.Validate()))
		if !written.Equals(integers) {
			r.Fatalf("%s: the roaring export differs", q.Expression)
		}
	}
}
