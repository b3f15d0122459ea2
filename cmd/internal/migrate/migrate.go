// Package migrate copies the keys of a live Redis into Throng.
//
// It works in passes. Each reads every key, has Throng compare it with what it
// holds, and writes those that differ. A pass that writes nothing has therefore
// verified the copy. Nothing is kept between runs: a run after a crash finds the
// keys that are there already, and leaves them alone.
package migrate

import (
	"context"
	"errors"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/throngdb/throng/cmd/internal/source"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// maxPasses ends the chase of a source that is being written to.
const maxPasses = 4

// relativeSlack covers the delay between asking for a key's time left and reading the reply.
const relativeSlack = 5000

const (
	same     = throngv1.CopyOutcome_COPY_OUTCOME_SAME
	written  = throngv1.CopyOutcome_COPY_OUTCOME_WRITTEN
	replaced = throngv1.CopyOutcome_COPY_OUTCOME_REPLACED
	conflict = throngv1.CopyOutcome_COPY_OUTCOME_CONFLICT
)

var errConflict = errors.New("it has another value or expiry in Throng; use --replace to overwrite that")

// Migration is one run.
type Migration struct {
	Source          *source.Source
	Target          throngv1.MigrationServiceClient
	Pattern         string
	Replace, DryRun bool
	// Watch is called as each pass starts, with a count of its keys so far. It
	// returns what to call at the end.
	Watch func(pass int, keys *atomic.Int64) (stop func())

	small, large *reader // one runs ahead of the other
	records      map[string]*record
	pass         uint8
	unsettled    bool // this pass has met a key that needs another
	vanished     uint64

	batch     []*sighting
	batchSize int
}

// record is what the run knows about a key.
type record struct {
	// What Throng holds, if that is known to have come from the source.
	digest uint64
	expiry int64

	problem       error
	seen, changed uint8 // the last pass that did
	replaced      bool
}

// Run copies and verifies. Keys that it could not take are no error.
func (m *Migration) Run(ctx context.Context) (*Summary, error) {
	for _, r := range [...]**reader{&m.small, &m.large} {
		conn, err := m.Source.Dial(ctx)
		if err != nil {
			return nil, err
		}
		defer conn.Close()
		*r = newReader(conn)
	}
	m.records = map[string]*record{}
	for m.pass = 1; ; m.pass++ {
		if err := m.runPass(ctx); err != nil {
			return nil, err
		}
		if !m.unsettled || m.DryRun || m.pass == maxPasses {
			return m.summarize(ctx)
		}
	}
}

func (m *Migration) runPass(ctx context.Context) error {
	var count atomic.Int64
	defer m.Watch(int(m.pass), &count)()
	m.unsettled = false
	group, ctx := errgroup.WithContext(ctx)
	// Reading goes on during a call to Throng. Each page of short strings comes as two parts.
	found, scanned := make(chan []*sighting, 2*batchKeys/scanCount), false
	group.Go(func() error {
		defer close(found)
		err := m.small.scan(m.Pattern, func(some []*sighting) error {
			select {
			case found <- some:
			case <-ctx.Done():
			}
			return ctx.Err()
		})
		scanned = err == nil
		return err
	})
	group.Go(func() error {
		for some := range found {
			for _, s := range some {
				if err := m.copy(ctx, s); err != nil {
					return err
				}
				count.Add(1)
			}
		}
		if !scanned { // the keys that it did not get to are not gone
			return nil
		}
		return m.finishPass(ctx)
	})
	return group.Wait()
}

// finishPass takes back the copies of keys that the source no longer has.
func (m *Migration) finishPass(ctx context.Context) error {
	for name, r := range m.records {
		if r.seen == m.pass {
			continue
		}
		if r.digest == 0 {
			delete(m.records, name)
		} else if err := m.copy(ctx, &sighting{KeyCopy: &throngv1.KeyCopy{Name: []byte(name)}}); err != nil {
			return err
		}
	}
	return m.flush(ctx)
}

func (m *Migration) copy(ctx context.Context, s *sighting) error {
	r := m.records[string(s.Name)]
	if r == nil {
		r = new(record)
		m.records[string(s.Name)] = r
	} else if r.seen == m.pass {
		return nil
	}
	r.seen, s.record, s.CopiedDigest, s.CopiedExpiry = m.pass, r, r.digest, r.expiry
	switch {
	case s.problem != nil:
		m.note(s, answer{})
		return nil
	case s.large:
		return m.copyLarge(ctx, s)
	}
	m.batch, m.batchSize = append(m.batch, s), m.batchSize+len(s.Name)+len(s.Data)
	for _, member := range s.Members {
		m.batchSize += len(member.Name) + memberBytes
	}
	if len(m.batch) < batchKeys && m.batchSize < batchBytes {
		return nil
	}
	return m.flush(ctx)
}

func (m *Migration) options(dryRun bool) *throngv1.CopyOptions {
	o := &throngv1.CopyOptions{Replace: m.Replace, DryRun: dryRun}
	if m.small.relative {
		o.ExpirySlack = relativeSlack
	}
	return o
}

func (m *Migration) flush(ctx context.Context) error {
	request := &throngv1.CopyKeysRequest{Options: m.options(m.DryRun)}
	for _, s := range m.batch {
		request.Keys = append(request.Keys, s.KeyCopy)
	}
	reply, err := m.Target.CopyKeys(ctx, request)
	for i, outcome := range reply.GetOutcomes() {
		m.note(m.batch[i], answer{outcome, reply.GetDigests()[i]})
	}
	m.batch, m.batchSize = nil, 0
	return err
}

// answer is what Throng made of a copy. The digest is of the value without erased users.
type answer struct {
	outcome throngv1.CopyOutcome
	digest  uint64
}

// note records what became of a key, or else its problem.
func (m *Migration) note(s *sighting, a answer) {
	r, outcome := s.record, a.outcome
	switch r.problem = s.problem; {
	case r.problem != nil:
		m.unsettled = m.unsettled || errors.Is(r.problem, errChanging)
	case outcome == conflict:
		r.problem = errConflict
	case outcome == written || outcome == replaced:
		r.digest, r.expiry, r.changed, r.replaced = a.digest, s.Expiry, m.pass, r.replaced || outcome == replaced
		m.unsettled = true
	default:
		r.digest, r.expiry = a.digest, s.Expiry
	}
	if r.problem == nil && s.Digest == 0 {
		m.vanished++
	}
}
