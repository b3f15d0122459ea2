package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
)

// applier makes new versions, one group of jobs at a time.
//
// It takes every waiting job as a group and applies each to a fork of the
// catalog, so that one which is refused rolls back alone. It then makes the
// group durable with a single sync, publishes it, and only then replies: nobody
// can read a write that a crash could take back.
//
// A small write is durable as an entry in the log. An import is too large for
// that, so a group that holds one is made durable by a checkpoint instead.
type applier struct {
	db   *DB
	jobs chan *job
	done sync.WaitGroup

	closing sync.RWMutex
	closed  bool // guarded by closing

	// turn holds a token while a group is under way, whose goroutine alone uses the rest.
	turn     chan struct{}
	head     *catalog.Catalog // the published catalog, plus any unlogged changes
	number   uint64
	unlogged bool  // head has changes that a replay of the log would not make
	logBytes int   // written since a checkpoint was last asked for
	failure  error // why writes have stopped
}

// job is one write.
type job struct {
	apply func(*catalog.Catalog) error
	// entry is what to log, or nil if the job needs a checkpoint. Apply may set it.
	entry []byte
	// hidden marks a job that changes no answer, such as giving IDs positions.
	// It makes no version, and becomes durable with the next one.
	hidden bool
	// shrinks marks a job that may run when the disk is short of space.
	shrinks bool
	// purges is what the job leaves to be cleared from the disk. It needs a
	// checkpoint. Apply may set it.
	purges purging
	// debt is what the job leaves for a checkpoint to do, counted as bytes of log.
	debt int
	// after is a version that the job's must come after. It needs a checkpoint.
	after uint64
	// receipt, if set, has the job apply only once. Apply may fill in its Reply;
	// a repeat gets the first job's receipt in its place.
	receipt *catalog.Receipt

	version uint64
	err     error
	done    chan struct{}
}

const (
	maxGroup      = 4096
	maxGroupBytes = 64 << 20
	briefGroup    = 2 * time.Millisecond

	// A checkpoint is due after this much log, counting each entry as at least
	// entryCost. That bounds the time to recover and the data only in memory.
	checkpointBytes = 16 << 20
	entryCost       = 256
)

var errBusy = errors.New("another write is taking long")

// startApplier replays the log over the last checkpoint and publishes the result.
func startApplier(db *DB) (*applier, error) {
	a := &applier{db: db, jobs: make(chan *job, maxGroup), turn: make(chan struct{}, 1), head: db.checkpoints.catalog.Fork(), number: db.checkpoints.position}
	if db.replica != nil {
		db.replica.adopt(a.head, a.number)
	}
	err := db.store.Replay(func(position uint64, entry []byte) error {
		j, err := decodeJob(entry)
		if err == nil && position != a.number+1 {
			err = fmt.Errorf("%w: the log skips a write", ErrDamaged)
		}
		if err == nil {
			err = a.try(j)
		}
		if err != nil {
			return fmt.Errorf("replaying write %d: %w", position, err)
		}
		a.logBytes += len(entry) + entryCost
		return nil
	})
	if err == nil {
		err = db.store.Recovered(a.number)
	}
	if err != nil {
		return nil, err
	}
	db.current.Store(a.version())
	a.done.Go(a.run)
	return a, nil
}

func (a *applier) version() *Version { return &Version{db: a.db, number: a.number, catalog: a.head} }

// submit waits for a job's outcome. Once queued, the job is not withdrawn.
func (a *applier) submit(ctx context.Context, j *job) (uint64, error) {
	j.done = make(chan struct{})
	if err := a.enqueue(ctx, j); err != nil {
		return 0, err
	}
	<-j.done
	return j.version, j.err
}

func (a *applier) enqueue(ctx context.Context, j *job) error {
	a.closing.RLock()
	defer a.closing.RUnlock()
	if a.closed {
		return ErrClosed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case a.jobs <- j:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// stop finishes the queued jobs. It returns false if it was called before.
func (a *applier) stop() bool {
	a.closing.Lock()
	first := !a.closed
	if a.closed = true; first {
		close(a.jobs)
	}
	a.closing.Unlock()
	a.done.Wait()
	return first
}

func (a *applier) run() {
	for first := range a.jobs {
		a.turn <- struct{}{}
		group, bytes := []*job{first}, len(first.entry)
		for len(a.jobs) > 0 && len(group) < maxGroup && bytes < maxGroupBytes {
			j := <-a.jobs
			group, bytes = append(group, j), bytes+len(j.entry)
		}
		a.takeTurn(group, nil)
		for _, j := range group {
			close(j.done)
		}
	}
}

// runHere is submit on the caller's goroutine, which spares waking another. It
// waits only for a group that is brief.
func (a *applier) runHere(j *job, meanwhile func()) error {
	a.closing.RLock()
	defer a.closing.RUnlock()
	if a.closed {
		return ErrClosed
	}
	select {
	case a.turn <- struct{}{}:
	default:
		select {
		case a.turn <- struct{}{}:
		case <-time.After(briefGroup):
			return errBusy
		}
	}
	a.takeTurn([]*job{j}, meanwhile)
	return j.err
}

// takeTurn gives each job of a group its outcome, and ends the turn.
func (a *applier) takeTurn(group []*job, meanwhile func()) {
	if a.failure == nil {
		a.failure = a.commit(group, meanwhile)
	}
	for _, j := range group {
		if a.failure != nil {
			j.version, j.err = 0, a.failure
		}
	}
	<-a.turn
}

// try keeps the changes that a job makes only if it succeeds.
func (a *applier) try(j *job) (err error) {
	defer object.Catch(&err)
	fork := a.head.Fork()
	if err = j.apply(fork); err != nil {
		return err
	}
	if r := a.db.replica; r != nil && !j.hidden {
		if err := r.conclude(nil); err != nil {
			return err
		}
		j.after = r.ballot.position - 1
	}
	if a.head = fork; !j.hidden {
		a.number = max(a.number, j.after) + 1
		j.version = a.number
	}
	if j.purges >= ofVersions {
		fork.Era = &catalog.Era{First: a.number}
	}
	if j.receipt != nil {
		j.receipt.Version = j.version
		fork.Receipts.Add(j.receipt)
	}
	return nil
}

func (a *applier) commit(group []*job, meanwhile func()) (err error) {
	first, noSpace := a.number+1, error(nil)
	if a.db.replica == nil { // A replica cannot refuse what the others apply.
		noSpace = a.db.store.Room()
	}
	var entries [][]byte
	var purges purging
	for _, j := range group {
		if j.repeats(a.head) {
			continue
		}
		if noSpace != nil && !j.shrinks {
			j.err = noSpace
			continue
		}
		if j.err = a.try(j); j.err != nil {
			continue
		}
		if a.unlogged = a.unlogged || j.entry == nil; !j.hidden {
			entries = append(entries, j.entry)
			a.logBytes += len(j.entry) + entryCost + j.debt
			purges = max(purges, j.purges)
		}
	}
	if len(entries) == 0 {
		return nil
	}
	v := a.version()
	if a.unlogged {
		if a.unlogged, a.logBytes = false, 0; purges != 0 {
			return a.db.purger.publish(v, purges)
		}
		err = a.db.checkpoints.save(v)
	} else if a.db.replica == nil { // whose log is the cluster's
		err = a.db.store.Append(first, entries, meanwhile)
	}
	if err != nil {
		return err
	}
	a.db.publish(v)
	if a.logBytes >= checkpointBytes {
		a.logBytes = 0
		a.db.checkpoints.saveInBackground(v)
	}
	return nil
}
