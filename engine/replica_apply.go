package engine

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/wire"
	"github.com/throngdb/throng/store"
)

// Outcome is what a request came to, for the replica that proposed it.
type Outcome struct {
	reply       any
	refusal     error
	namesErased bool
}

// Apply applies the request at a position of the log. One goroutine calls it for
// every request after the replica's Version, in order.
//
// A refusal is part of the outcome. After an error the request is not applied,
// and no later one may be.
func (r *Replica) Apply(ctx context.Context, position uint64, in io.Reader) (Outcome, error) {
	var q request
	var size uint32
	if err := binary.Read(in, binary.LittleEndian, &size); err != nil {
		return Outcome{}, err
	}
	head, err := io.ReadAll(io.LimitReader(in, int64(size)))
	if err != nil || json.Unmarshal(head, &q) != nil || q.Format != store.FormatVersion {
		return Outcome{}, errors.Join(err, errorf(ErrDamaged, "write %d is damaged, or comes from another version of Throng", position))
	}
	scope, err := r.scope(q.Caller)
	if err != nil {
		return Outcome{}, err
	}
	if err := r.adoptZones(q.Zones); errors.Is(err, errOtherZone) {
		return Outcome{refusal: err}, nil
	} else if err != nil {
		return Outcome{}, err
	}
	r.ballot = ballot{ctx: ctx, position: position, agreed: q.Agreed}
	if q.mayTakeLong() {
		r.ballot.unveil = sync.OnceValue(r.options.Cluster.Veil(position))
	}
	outcome, err := r.apply(WithScope(context.WithValue(ctx, applyingKey{}, &q), scope), &q, in)
	if err = r.conclude(err); isRefusal(err) {
		outcome.refusal, err = err, nil
	}
	if q.Kind == importRequest && r.Version() != position {
		err = errors.Join(err, r.dropHidden(ctx))
	}
	if err == nil { // Later requests may be shown only after a refused one is, too.
		err = r.unveil()
	}
	r.ballot.unveil = nil
	return outcome, err
}

func (q *request) mayTakeLong() bool {
	return q.Kind == importRequest || q.Kind == restoreRequest || q.Kind == eraseRequest || q.Kind == offerRequest
}

// unveil waits until the request that is being applied may be shown. It fails only if the node stops.
func (r *Replica) unveil() error {
	if r.ballot.unveil == nil {
		return nil
	}
	return r.ballot.unveil()
}

func (r *Replica) apply(ctx context.Context, q *request, in io.Reader) (o Outcome, err error) {
	db, once := r.db, Once{made: decodeReceipt(q.Receipt)}
	switch q.Kind {
	case importRequest:
		q.Commit.Once = once
		return db.replayImport(ctx, in, *q.Commit)
	case restoreRequest:
		o.reply, err = db.Restore(ctx, in, q.Force)
	case tagsRequest:
		return r.applyTagCommands(ctx, q.Commands, q.Now)
	case offerRequest:
		o.reply, err = db.Changes(ctx, *q.Feed)
	case confirmRequest:
		err = db.ConfirmChanges(ctx, q.Feed.Feed, q.Version)
	case dropFeedRequest:
		err = db.DropFeed(ctx, q.Feed.Feed)
	case purgeRequest:
		err = db.endVersions(ctx)
	case cutRequest:
	default:
		data, err := io.ReadAll(in)
		if err != nil {
			return o, err
		}
		return r.applyListed(ctx, q, once, &wire.Reader{Bytes: data})
	}
	return o, err
}

// errFlawed stands in for an entry's Flaw, which only its proposer needs.
var errFlawed = errorf(ErrInvalid, "the entry cannot be read")

// applyListed applies the requests whose body is a list.
func (r *Replica) applyListed(ctx context.Context, q *request, once Once, in *wire.Reader) (o Outcome, err error) {
	body := in.Bytes
	var changes []Change
	var ids []string
	var writes []*sharedWrite
	switch q.Kind {
	case writeRequest:
		changes = decodeChanges(in)
	case writesRequest:
		writes = decodeWrites(in)
	case eraseRequest, uneraseRequest:
		ids = in.Texts()
	case ingestRequest:
		for range in.Len() {
			var e Entry
			if in.Bool() {
				e.Flaw = errFlawed
			}
			e.Changes = decodeChanges(in)
			q.Stretch.Entries = append(q.Stretch.Entries, e)
		}
	default:
		in.Fail()
	}
	if err := in.Close(); err != nil {
		return o, err
	}
	switch q.Kind {
	case writeRequest:
		done, err := r.db.Apply(ctx, once, changes...)
		return Outcome{reply: done, namesErased: done.Erased > 0}, err
	case writesRequest:
		return r.applyWrites(ctx, body, writes)
	case ingestRequest:
		next, refusals, err := r.db.Ingest(ctx, *q.Stretch)
		return Outcome{reply: ingested{next, refusals}, namesErased: next.Erased > q.Stretch.From.Erased}, err
	case eraseRequest:
		o.reply, err = r.db.Erase(ctx, ids)
	default:
		o.reply, err = r.db.Unerase(ctx, ids)
	}
	return o, err
}

// dropHidden takes back the positions that an import gave out before it failed.
// How many those were depends on the replica's memory.
func (r *Replica) dropHidden(ctx context.Context) error {
	_, err := r.db.applier.submit(ctx, &job{hidden: true, apply: func(c *catalog.Catalog) error {
		*c = *r.db.Current().catalog.Fork()
		return nil
	}})
	return err
}
