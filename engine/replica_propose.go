package engine

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/wire"
	"github.com/throngdb/throng/store"
)

// requestKind says what a request's body holds. The names are in the log.
type requestKind string

const (
	writeRequest    requestKind = "write"  // changes
	writesRequest   requestKind = "writes" // several of those, which stand or fall together
	importRequest   requestKind = "import" // steps
	ingestRequest   requestKind = "ingest" // entries
	eraseRequest    requestKind = "erase"  // IDs
	uneraseRequest  requestKind = "unerase"
	restoreRequest  requestKind = "restore" // a backup
	tagsRequest     requestKind = "tags"
	offerRequest    requestKind = "offer"
	confirmRequest  requestKind = "confirm"
	dropFeedRequest requestKind = "drop feed"
	purgeRequest    requestKind = "purge" // ends the earlier versions
	cutRequest      requestKind = "cut"   // only has the log trimmed
)

// request is what precedes the body. With it, every replica decides alike.
type request struct {
	Format   int
	Kind     requestKind
	Agreed   bool           `json:",omitzero"`
	Caller   caller         `json:",omitzero"`
	Receipt  []byte         `json:",omitzero"`
	Zones    zoneRules      `json:",omitzero"`
	Commit   *CommitOptions `json:",omitzero"`
	Stretch  *Stretch       `json:",omitzero"`
	Feed     *FeedQuery     `json:",omitzero"`
	Version  uint64         `json:",omitzero"` // to confirm
	Epoch    catalog.Epoch  `json:",omitzero"` // after a restore
	Force    bool           `json:",omitzero"`
	Commands []TagCommand   `json:",omitzero"`
	Now      int64          `json:",omitzero"` // for those, in Unix milliseconds
	// NeedsAll marks a request that is voted on, though it is not Agreed.
	NeedsAll bool `json:"-"`
}

// caller is a Scope as it travels.
type caller struct {
	Patterns   []string `json:",omitzero"`
	CountsOnly bool     `json:",omitzero"`
}

func callerOf(scope *Scope) caller { return caller{scope.Patterns(), scope.CountsOnly()} }

// scope gives equal callers the same one, since plans are cached by it.
func (r *Replica) scope(c caller) (*Scope, error) {
	if len(c.Patterns) == 0 && !c.CountsOnly {
		return nil, nil
	}
	key, _ := json.Marshal(c)
	if known, ok := r.scopes.Load(string(key)); ok {
		return known.(*Scope), nil
	}
	scope, err := NewScope(c.Patterns, c.CountsOnly)
	if err == nil {
		r.scopes.Store(string(key), scope)
	}
	return scope, err
}

type applyingKey struct{}

// proposes reports whether a write must go through a cluster's log, and has not come from it.
func (db *DB) proposes(ctx context.Context) bool {
	return db.replica != nil && ctx.Value(applyingKey{}) == nil
}

// body is what follows a request.
type body interface {
	io.ReaderAt
	Size() int64
}

// propose has every replica apply a request, and returns this one's reply.
func propose[Reply any](ctx context.Context, r *Replica, q request, b body) (reply Reply, _ error) {
	if b == nil {
		b = new(bytes.Reader)
	}
	q.Format, q.Caller = store.FormatVersion, callerOf(scopeOf(ctx))
	if zone := r.db.Current().catalog.Zone; q.Zones != nil && zone.Location != time.UTC {
		q.Zones.add(zone)
	}
	head, err := json.Marshal(q)
	if err != nil {
		return reply, err
	}
	head = append(binary.LittleEndian.AppendUint32(nil, uint32(len(head))), head...)
	outcome, err := r.options.Cluster.Propose(ctx, Proposal{
		Request: io.MultiReader(bytes.NewReader(head), io.NewSectionReader(b, 0, b.Size())), Size: int64(len(head)) + b.Size(),
		NeedsAll: q.Agreed || q.NeedsAll, Erases: q.Kind == eraseRequest || q.Kind == restoreRequest || q.Kind == cutRequest,
	})
	if err != nil {
		return reply, err
	}
	if errors.Is(outcome.refusal, errOtherZone) {
		return propose[Reply](ctx, r, q, b)
	}
	if outcome.namesErased { // as the log now does
		_, _ = propose[any](context.WithoutCancel(ctx), r, request{Kind: cutRequest}, nil)
	}
	reply, _ = outcome.reply.(Reply)
	return reply, outcome.refusal
}

func encodeReceipt(receipt *catalog.Receipt) []byte {
	var w wire.Writer
	if receipt != nil {
		w.Text(receipt.Key)
		receipt.Encode(&w)
	}
	return w.Bytes
}

func decodeReceipt(data []byte) *catalog.Receipt {
	if len(data) == 0 {
		return nil
	}
	in := &wire.Reader{Bytes: data}
	return catalog.DecodeReceipt(in.Text(), in)
}

// needsAgreement reports whether one shard could refuse a change that others accept.
func needsAgreement(change Change) bool {
	switch c := change.(type) {
	case Record:
		return c.Amount.Mantissa != 0 // A user's total may overflow.
	case *Record:
		return needsAgreement(*c)
	case Save, *Save:
		return true // Planning looks at the values.
	case SetTimeZone, *SetTimeZone:
		return true // A machine may not know the name.
	}
	return false
}

// mayVote reports whether the shards may have to confer on a change, as far as the
// current version tells.
func (r *Replica) mayVote(change Change) bool {
	switch c := change.(type) {
	case Set: // An attribute that is empty on all shards can take another kind.
		e, _ := find(r.db.Current().catalog, c.Attribute, true)
		if e != nil && e.Kind == TextAttribute && c.Kind == 0 && c.Value != "" {
			return guessKind(c.Value) != TextAttribute
		}
		return e != nil && c.Kind != 0 && c.Kind != e.Kind
	case *Set:
		return r.mayVote(*c)
	}
	return needsAgreement(change)
}

func (r *Replica) proposeWrite(ctx context.Context, j *job, changes []Change) (Written, error) {
	if err := r.room(); err != nil && !j.shrinks {
		return Written{}, err
	}
	q := request{Kind: writeRequest, Receipt: encodeReceipt(j.receipt), Agreed: slices.ContainsFunc(changes, needsAgreement)}
	q.NeedsAll, q.Zones = slices.ContainsFunc(changes, r.mayVote), rulesFor(changes)
	if len(j.entry) <= sharedBytes && !slices.ContainsFunc(changes, needsOwnEntry) {
		if done, err := r.share(ctx, q, j.entry); !errors.Is(err, errAlone) {
			return done, err
		}
	}
	return propose[Written](ctx, r, q, bytes.NewReader(j.entry))
}

func proposeIDs[Reply any](ctx context.Context, r *Replica, kind requestKind, ids []string) (Reply, error) {
	var w wire.Writer
	w.Texts(ids)
	return propose[Reply](ctx, r, request{Kind: kind, Agreed: kind == eraseRequest}, bytes.NewReader(w.Bytes))
}

// ingested is what Ingest returns.
type ingested struct {
	next     Bookmark
	refusals []Refusal
}

func (r *Replica) proposeIngest(ctx context.Context, s Stretch) (Bookmark, []Refusal, error) {
	if err := r.room(); err != nil {
		return Bookmark{}, nil, err
	}
	entries := s.Entries
	s.Entries = nil
	q := request{Kind: ingestRequest, Stretch: &s, Zones: zoneRules{}}
	var w wire.Writer
	w.Len(len(entries))
	for _, e := range entries {
		q.NeedsAll = q.NeedsAll || slices.ContainsFunc(e.Changes, r.mayVote)
		if w.Bool(e.Flaw != nil); e.Flaw != nil {
			e.Changes = slices.DeleteFunc(slices.Clone(e.Changes), func(c Change) bool { return c == nil })
		}
		w.Bytes = append(w.Bytes, encodeChanges(e.Changes)...)
	}
	done, err := propose[ingested](ctx, r, q, bytes.NewReader(w.Bytes))
	for i, refusal := range done.refusals {
		if errors.Is(refusal.Err, errFlawed) {
			done.refusals[i].Err = entries[refusal.Index].Flaw
		}
	}
	return done.next, done.refusals, err
}

func (r *Replica) proposeOffer(ctx context.Context, q FeedQuery) (*Delta, error) {
	if len(q.Tracked) > 0 {
		return nil, errorf(ErrNotClustered, "a cluster exports changes by ID only, since a feed of addresses would keep them all on every node")
	}
	day, err := r.db.Current().day(q.AsOf)
	if err != nil {
		return nil, err
	}
	q.AsOf = spellDay(day)
	delta, err := propose[*Delta](ctx, r, request{Kind: offerRequest, Agreed: true, Feed: &q}, nil)
	if err == nil {
		delta.Members.version.hold()
	}
	return delta, err
}

// proposeRestore keeps a file that is cut off or damaged out of the log.
func (r *Replica) proposeRestore(ctx context.Context, backup io.Reader, force bool) (uint64, error) {
	if err := r.room(); err != nil {
		return 0, err
	}
	file, err := r.Scratch()
	if err != nil {
		return 0, err
	}
	defer file.Close()
	if err := VerifyBackup(io.TeeReader(backup, file)); err != nil {
		return 0, err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	return propose[uint64](ctx, r, request{Kind: restoreRequest, Agreed: true, Force: force, Epoch: catalog.NewEpoch()}, io.NewSectionReader(file, 0, size))
}
