package engine

import (
	"context"
	"sync"
	"time"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
)

// purging is what a job leaves to be cleared from the disk. Each kind includes
// those before it.
type purging uint8

const (
	// ofRecords is the earlier contents of records.
	ofRecords purging = iota + 1
	// ofVersions is all that only earlier versions need, which ends them.
	ofVersions
	// afterErasure is also what the open stagings may hold, once they are over.
	afterErasure
)

// purger gets erased users' bytes off the disk.
//
// An erasure is a checkpoint that no longer refers to them, stored with a note
// that a purge is due. Every object that it leaves loose is condemned. A pass then
// deletes those and has the store rewrite its files. The note goes last, so after
// a crash the purge starts over.
//
// Only a staging, an import or a restore that is under way, may keep its loose
// objects. If it is open during an erasure it is tainted, and if it has put
// anything on the disk by its end, the versions are ended once more for that.
type purger struct {
	db      *DB
	wake    chan struct{}
	passing chan struct{} // holds a token during a pass

	mu       sync.Mutex
	stagings map[*object.Overflow]bool // whether each is tainted
	noted    bool                      // in the store
	due      bool                      // a pass
	leftOver bool                      // by a tainted staging, and not yet condemned
}

func newPurger(db *DB) (_ *purger, err error) {
	p := &purger{db: db, wake: make(chan struct{}, 1), passing: make(chan struct{}, 1), stagings: map[*object.Overflow]bool{}}
	if p.noted, err = db.store.PurgeIsDue(); p.noted {
		p.due = true
		p.nudge()
	}
	return p, err
}

func (p *purger) nudge() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// run makes passes until ctx ends. Whoever waits for one hears of its failure.
func (p *purger) run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-p.wake:
			_, _ = p.pass(ctx)
		}
	}
}

// publish is how the applier stores and publishes a version that calls for a purge.
func (p *purger) publish(v *Version, kind purging) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	db, before := p.db, p.db.Current().catalog.Era
	if err := db.store.NotePurge(); err != nil {
		return err
	}
	if err := db.checkpoints.save(v); err != nil {
		return err
	}
	if db.publish(v); kind >= ofVersions {
		before.End()
		db.forgetQueries()
		db.checkpoints.pool.Condemn(func(saver *object.Overflow) bool {
			_, open := p.stagings[saver]
			return open
		})
		p.leftOver = false
	}
	for staging, tainted := range p.stagings {
		p.stagings[staging] = tainted || kind == afterErasure
	}
	p.noted, p.due = true, true
	p.nudge()
	return nil
}

// forgetQueries drops what may quote an erased ID, or hold on to an ended version.
func (db *DB) forgetQueries() {
	db.pins.clear()
	db.rollUps.Clear()
	db.indexes.Clear()
	db.executor.Verdicts.Clear()
	if db.syntax.table.Store(nil); db.results != nil {
		db.results.Clear()
	}
}

// openStaging returns the overflow for a staging, which must be closed.
func (p *purger) openStaging() *object.Overflow {
	p.mu.Lock()
	defer p.mu.Unlock()
	staging := p.db.checkpoints.pool.NewOverflow()
	p.stagings[staging] = false
	return staging
}

// taint says that a staging is about to store users who were erased before.
func (p *purger) taint(staging *object.Overflow) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stagings[staging], p.noted = true, true
	return p.db.store.NotePurge()
}

// handOver is called at the end of the job that commits a staging. If that leaves
// anything to condemn, the job does it, which spares the readers of its version.
func (p *purger) handOver(staging *object.Overflow, j *job) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stagings[staging] && staging.HasSaved() {
		j.purges = max(j.purges, ofVersions)
	}
	if j.purges >= ofVersions {
		delete(p.stagings, staging)
	}
}

// closeStaging may be repeated.
func (p *purger) closeStaging(staging *object.Overflow) {
	staging.Hold(0)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stagings[staging] {
		p.leftOver = p.leftOver || staging.HasSaved()
		p.nudge()
	}
	delete(p.stagings, staging)
}

// pass does what is due, and reports whether the disk is then clear.
func (p *purger) pass(ctx context.Context) (cleared bool, err error) {
	select {
	case p.passing <- struct{}{}:
		defer func() { <-p.passing }()
	case <-ctx.Done():
		return false, ctx.Err()
	}
	if p.hasLeftOver() {
		if err := p.db.endVersions(ctx); err != nil {
			return false, err
		}
	}
	if p.swapDue(false) {
		if err := p.db.checkpoints.pool.Purge(ctx); err != nil {
			p.swapDue(true)
			return false, err
		}
	}
	return p.finish()
}

// endVersions makes a version that changes nothing, but ends all before it.
func (db *DB) endVersions(ctx context.Context) (err error) {
	if db.proposes(ctx) {
		_, err = propose[any](ctx, db.replica, request{Kind: purgeRequest}, nil)
	} else {
		_, err = db.applier.submit(ctx, &job{shrinks: true, purges: ofVersions, apply: func(*catalog.Catalog) error { return nil }})
	}
	return err
}

func (p *purger) hasLeftOver() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.leftOver
}

func (p *purger) swapDue(due bool) (was bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	was, p.due = p.due, due
	return was
}

// finish takes the note away unless more is to come.
func (p *purger) finish() (cleared bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	cleared = !p.leftOver
	over := p.noted && cleared && !p.due
	for staging, tainted := range p.stagings {
		cleared, over = cleared && (!tainted || !staging.HasSaved()), over && !tainted
	}
	if over {
		p.noted, err = false, p.db.store.ForgetPurge()
	}
	return cleared, err
}

// Purge waits until no file of the database holds anything of the users who were
// erased before the call. That includes waiting for any import that began before
// the erasure and has had to put rows on the disk.
func (db *DB) Purge(ctx context.Context) error {
	if db.replica != nil {
		return db.replica.options.Cluster.Purge(ctx)
	}
	return db.purgeHere(ctx)
}

func (db *DB) purgeHere(ctx context.Context) error {
	for {
		if done, err := db.purger.pass(ctx); done || err != nil {
			return err
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
