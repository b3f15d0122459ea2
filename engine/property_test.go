package engine

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/exec"
	"github.com/throngdb/throng/engine/internal/kernel"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the model test's first seed")
	seeds     = flag.Uint64("seeds", 1, "how many seeds the model test runs")
)

// TestEverySettingAgreesWithTheModel plays the same random writes, restarts and
// questions under every kernel. Each question is asked with rewrites on and off,
// of the tags as stored and in another layout, by several executors.
func TestEverySettingAgreesWithTheModel(t *testing.T) {
	defer func(set string) { must(t, kernel.Use(set)) }(kernel.InstructionSet())
	t.Setenv("THRONG_KERNEL", "")
	const allSteps = 42
	answered, steps, sets := map[string]int{}, allSteps, kernel.Supported()
	// The race detector slows the kernels in Go a great deal, and they share nothing.
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		steps, sets = 14, sets[len(sets)-1:]
	}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		m := newModel(seed)
		m.answered = answered
		m.writeScript(steps)
		for i, set := range sets {
			must(t, kernel.Use(set))
			t.Run(fmt.Sprint(seed, "/", set), func(t *testing.T) {
				r := &trial{T: t, Rand: rand.New(rand.NewPCG(seed, uint64(i))), dir: t.TempDir(), reached: map[blockShape]bool{}}
				if r.play(m.script); !r.indexed && steps == allSteps {
					t.Error("no count met an index")
				}
			})
		}
	}
	for _, form := range modelForms {
		if answered[form.name] == 0 && steps == allSteps {
			t.Errorf("every question of the form %q matched nobody or everybody", form.name)
		}
	}
}

// trial is a database that a script is played on.
type trial struct {
	*testing.T
	*rand.Rand
	dir     string
	db      *DB
	reached map[blockShape]bool
	indexed bool // a count has met an index

	// In a cluster, db is one of these.
	nodes       []*DB
	restartNode func(node int, wipe bool) *DB

	surveyed *Version
	layouts  []*catalog.Catalog // of surveyed, with every tag in one layout
}

type blockShape struct {
	form    bitmap.Form
	overlay bool
}

func (r *trial) play(script []func(*trial)) {
	r.open()
	defer func() { must(r, r.db.Close()) }()
	for _, step := range script {
		step(r)
	}
	for form := range bitmap.DenseArray + 1 {
		for _, overlay := range []bool{false, true} {
			if !r.reached[blockShape{form, overlay}] && (form != bitmap.Packed || kernel.Vectorized()) {
				r.Errorf("no block had form %d with overlay %v", form, overlay)
			}
		}
	}
}

func (r *trial) open() {
	var err error
	// The smaller budget is far below the data, which keeps leaving memory.
	r.db, err = Open(r.dir, Options{Create: true, Memory: []int64{0, 1 << 20}[r.IntN(2)], ResultCache: []int64{0, 1 << 20}[r.IntN(2)], Once: r.IntN(2) == 0})
	must(r, err)
	r.db.rollUps.Least, r.db.indexes.Least = 0, 1
}

func (r *trial) restart(crash bool) {
	if r.nodes != nil {
		node := r.IntN(len(r.nodes))
		r.nodes[node] = r.restartNode(node, crash)
		return
	}
	runtime.GC() // orphans objects, for the checkpoint to delete
	if crash {
		halt(r, r.db)
	} else {
		must(r, r.db.Close())
	}
	r.open()
}

func (r *trial) staged(stage []func(*trial, *Import)) *Import {
	im := r.db.NewImport()
	for _, add := range stage {
		add(r, im)
	}
	return im
}

func (r *trial) commit(im *Import, opts CommitOptions, want Imported) {
	opts.AllowShrink = true
	got, err := im.Commit(r.Context(), opts)
	must(r, err)
	if want.Version = r.db.Current().Number(); got != want {
		r.Fatalf("imported %+v, want %+v", got, want)
	}
}

// survey notes the blocks that the current version has, and lays its tags out anew.
func (r *trial) survey() {
	if r.surveyed == r.db.Current() {
		return
	}
	r.surveyed, r.layouts = r.db.Current(), nil
	for layout := range Both + 1 {
		c := r.surveyed.catalog.Fork()
		for e := range r.surveyed.catalog.Names.After("") {
			if e.Kind == Tag {
				must(r, Pin{e.Name, layout}.apply(c))
			}
		}
		r.layouts = append(r.layouts, c)
	}
	for e := range r.surveyed.catalog.Names.After("") {
		for _, block := range e.Users().Blocks() {
			fields := reflect.ValueOf(block).Elem()
			r.reached[blockShape{bitmap.Form(fields.FieldByName("form").Uint()), fields.FieldByName("edits").Len() > 0}] = true
		}
	}
}

// question is a query with the model's answers.
type question struct {
	Query
	want    set
	count   uint64
	asked   []int // whom to test for membership
	listed  bool
	listing []string
}

// executors returns every strategy with every worker count or, to save time on
// a large plan, some of them.
func (r *trial) executors(nodes int) (all []*exec.Executor) {
	for _, strategy := range []exec.Strategy{exec.Planned, exec.AlwaysScan, exec.AlwaysProbe} {
		all = append(all, exec.New(1, strategy), exec.New(4, strategy))
	}
	for _, executor := range all {
		executor.Indexes = r.db.indexes
	}
	r.Shuffle(len(all), reflect.Swapper(all))
	return all[:min(len(all), 1+60/nodes)]
}

func (r *trial) ask(q question) {
	if r.nodes != nil {
		r.askCluster(q)
		return
	}
	r.survey()
	catalogs := []*catalog.Catalog{r.surveyed.catalog, r.layouts[r.IntN(len(r.layouts))]}
	var segments []*Segment
	for i, first := 0, r.IntN(2); i < 2; i++ {
		literal := i == first
		v := &Version{db: &DB{literal: literal, executor: r.db.executor, rollUps: r.db.rollUps, indexes: r.db.indexes}, catalog: catalogs[i]}
		planned, err := v.Segment(q.Query)
		if must(r, err); r.IntN(2) == 0 { // the second time, windows are rolled up
			planned, err = v.Segment(q.Query)
			must(r, err)
		}
		for _, executor := range r.executors(planned.plan.Nodes) {
			s := Segment{query: planned.query, day: planned.day, plan: planned.plan, version: &Version{db: &DB{executor: executor}, catalog: catalogs[i]}}
			count, err := s.Count(r.Context())
			must(r, err)
			if count != q.count {
				r.Fatalf("%.600s as of %s: counted %d, want %d (literal %v, executor %+v)\n%.2000s", q.Expression, q.AsOf, count, q.count, literal, executor, &s.plan)
			}
			segments = append(segments, &s)
			if r.db.indexes.Wait(); s.plan.Range != nil && !r.indexed {
				var stats exec.Stats
				_, err := executor.Count(r.Context(), &s.plan, &stats)
				must(r, err)
				r.indexed = stats.Chunks[exec.IndexKernel] > 0
			}
		}
	}
	r.checkMembers(q, segments[r.IntN(len(segments))])
}

func (r *trial) checkMembers(q question, s *Segment) {
	contains, err := s.Contains(r.Context(), idsOf(q.asked))
	must(r, err)
	for i, user := range q.asked {
		if contains[i] != q.want[user] {
			r.Fatalf("%.600s: contains %s is %v", q.Expression, universe[user], contains[i])
		}
	}
	if q.listed {
		r.checkListing(q.Query, s, q.listing)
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
