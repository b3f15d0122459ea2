package engine

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/throngdb/throng/engine/value"
)

// facts is the crash test's model: for a name and a user, 1 for being in a tag
// or known or erased, the number of a plan, or how many purchases. Zero is left out.
type facts map[claim]int

type claim struct{ name, id string }

var crashTags = []string{"a", "b", "wide"}

func (f facts) set(name string, n int, ids ...string) {
	for _, id := range ids {
		if f[claim{"erased", id}] == 1 {
			continue
		}
		if f[claim{name, id}] = n; n == 0 {
			delete(f, claim{name, id})
		} else {
			f[claim{"all()", id}] = 1
		}
	}
}

func (f facts) clear(name string) {
	maps.DeleteFunc(f, func(k claim, _ int) bool { return k.name == name })
}

func (f facts) erase(id string) {
	maps.DeleteFunc(f, func(k claim, _ int) bool { return k.id == id })
	f[claim{"erased", id}] = 1
}

// observe asks the database for all of its facts.
func observe(ctx context.Context, db *DB) (facts, error) {
	seen := facts{}
	var failure error
	ask := func(expression, name string, n int) bool {
		page, err := db.Page(ctx, Query{Expression: expression}, 0, "")
		if err != nil {
			failure = err
		}
		for _, id := range page.IDs {
			seen[claim{name, id}] = n
		}
		return len(page.IDs) > 0
	}
	for _, name := range append([]string{"all()"}, crashTags...) {
		ask(name, name, 1)
	}
	for n := 1; n <= 3; n++ {
		ask(fmt.Sprintf("plan = 'p%d'", n), "plan", n)
	}
	for n := 1; ask(fmt.Sprint("count(buy) >= ", n), "buy", n); {
		n++
	}
	for n := range 40 {
		for _, id := range []string{strconv.Itoa(n << 16), fmt.Sprint("user-", n)} {
			if db.Current().catalog.Erased.Has(id) {
				seen[claim{"erased", id}] = 1
			}
		}
	}
	return seen, failure
}

// firstFacts makes every name, so that observe can ask about it.
func firstFacts(t *testing.T, db *DB) facts {
	// A dense tag of far-flung users is large enough to make Pebble flush and compact.
	write(t, db, tagged("a"), tagged("b"), tagged("wide"), Pin{"wide", Dense}, given("0", "plan", "p1"), did("0", "buy", "2026-01-01"))
	return facts{{"all()", "0"}: 1, {"plan", "0"}: 1, {"buy", "0"}: 1}
}

// step is one operation and its effect on the model. To add a kind, add its
// maker to stepMakers.
type step struct {
	run    func(context.Context, *DB) error
	effect func(facts)
	// keyed means that running it again must apply it at most once.
	keyed bool
}

// workload makes steps.
type workload struct {
	*rand.Rand
	backup   []byte
	backedUp facts
}

var stepMakers = []func(*workload, facts) step{
	(*workload).write, (*workload).write, (*workload).write, (*workload).load, (*workload).load,
	(*workload).checkpoint, (*workload).backUp, (*workload).restore, (*workload).erase, (*workload).unerase,
}

func (w *workload) next(now facts) step { return stepMakers[w.IntN(len(stepMakers))](w, now) }

func (w *workload) ids() (ids []string) {
	for range 1 + w.IntN(6) {
		ids = append(ids, strconv.Itoa(w.IntN(16)<<16), fmt.Sprint("user-", w.IntN(40)))
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (w *workload) once() Once {
	if w.IntN(2) == 0 {
		return Once{}
	}
	return Once{Key: fmt.Sprint(w.Uint64())}
}

func (w *workload) write(facts) step {
	in, out, ids, gone := crashTags[w.IntN(3)], crashTags[w.IntN(3)], w.ids(), w.ids()
	plan, renew, once := 1+w.IntN(3), w.IntN(8) == 0, w.once()
	changes := []Change{tagged(in, ids...), Remove{out, gone}, given(ids[0], "plan", fmt.Sprint("p", plan)), did(ids[1], "buy", "2026-01-02")}
	if renew {
		changes = append(changes, Drop{"a"}, tagged("a"))
	}
	return step{keyed: once.Key != "", run: func(ctx context.Context, db *DB) error {
		_, err := db.WriteOnce(ctx, once, changes...)
		return err
	}, effect: func(f facts) {
		f.set(in, 1, ids...)
		f.set(out, 0, gone...)
		f.set("plan", plan, ids[0])
		if f.set("buy", f[claim{"buy", ids[1]}]+1, ids[1]); renew {
			f.clear("a")
		}
	}}
}

func (w *workload) load(facts) step {
	tag, ids, plan := crashTags[w.IntN(3)], w.ids(), 1+w.IntN(3)
	opts := CommitOptions{Replace: w.IntN(3) == 0, AllowShrink: true, Once: w.once()}
	buys := EventRows{IDs: IDs{Texts: ids[:1]}, Events: []string{"buy"},
		Times: []value.Time{{Seconds: timeOf("2026-01-03").Seconds + w.Int64N(300*value.SecondsPerDay), Form: value.Instant}}}
	opts.Append = !opts.Replace
	return step{keyed: opts.Once.Key != "", run: func(ctx context.Context, db *DB) error {
		im := db.NewImport() // whose first error comes back from Commit
		_ = im.Add(ctx, IDs{Texts: ids}, tag)
		_ = im.AddTable(ctx, IDs{Texts: ids}, []Column{{Name: "plan", Kind: TextAttribute, Texts: slices.Repeat([]string{fmt.Sprint("p", plan)}, len(ids))}}, nil)
		if opts.Append {
			_ = im.AddEvents(ctx, buys)
		}
		_, err := im.Commit(ctx, opts)
		return err
	}, effect: func(f facts) {
		if opts.Replace {
			f.clear(tag)
			f.clear("plan")
		} else {
			f.set("buy", f[claim{"buy", ids[0]}]+1, ids[0])
		}
		f.set(tag, 1, ids...)
		f.set("plan", plan, ids...)
	}}
}

// checkpoint starts one that runs beside the next steps.
func (w *workload) checkpoint(facts) step {
	return step{effect: func(facts) {}, run: func(_ context.Context, db *DB) error {
		db.checkpoints.saveInBackground(db.Current())
		return nil
	}}
}

func (w *workload) backUp(now facts) step {
	return step{effect: func(facts) {}, run: func(ctx context.Context, db *DB) error {
		var file bytes.Buffer
		err := db.Current().Backup(ctx, &file)
		if err == nil {
			w.backup, w.backedUp = file.Bytes(), now
		}
		return err
	}}
}

func (w *workload) restore(now facts) step {
	if w.backup == nil {
		return w.backUp(now)
	}
	return step{run: func(ctx context.Context, db *DB) error {
		_, err := db.Restore(ctx, bytes.NewReader(w.backup), true)
		return err
	}, effect: func(f facts) {
		before := maps.Clone(f)
		clear(f)
		maps.Copy(f, w.backedUp)
		for k := range before {
			if k.name == "erased" {
				f.erase(k.id)
			}
		}
	}}
}

// erase leaves the purge to run beside the next steps, or waits for it.
func (w *workload) erase(facts) step {
	ids, waits := w.ids(), w.IntN(2) == 0
	return step{run: func(ctx context.Context, db *DB) error {
		_, err := db.Erase(ctx, ids)
		if err == nil && waits {
			_ = db.Purge(ctx) // the erasure holds even if this fails
		}
		return err
	}, effect: func(f facts) {
		for _, id := range ids {
			f.erase(id)
		}
	}}
}

func (w *workload) unerase(now facts) step {
	var ids []string
	for k := range now {
		if k.name == "erased" {
			ids = append(ids, k.id)
		}
	}
	slices.Sort(ids)
	ids = ids[w.IntN(len(ids)/2+1):]
	return step{run: func(ctx context.Context, db *DB) error {
		_, err := db.Unerase(ctx, ids)
		return err
	}, effect: func(f facts) {
		for _, id := range ids {
			delete(f, claim{"erased", id})
		}
	}}
}

// differences lists where two sets of facts disagree.
func differences(got, want facts) string {
	var lines []string
	all := maps.Clone(got)
	maps.Copy(all, want)
	for k := range all {
		if got[k] != want[k] {
			lines = append(lines, fmt.Sprintf("%s of %s is %d, want %d", k.name, k.id, got[k], want[k]))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
