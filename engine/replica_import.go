package engine

import (
	"context"
	"encoding/gob"
	"errors"
	"io"
	"os"

	"github.com/klauspost/compress/s2"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
)

// importStep is one call on an Import.
type importStep struct {
	Call           importCall
	IDs            IDs
	Tags           []string
	TagIndexes     []uint32
	Columns, Order []Column
	Events         EventRows
	ByteOffset     uint32
	Data           []byte
}

type importCall uint8

// These numbers are in the log.
const (
	addCall importCall = iota
	pairsCall
	tableCall
	eventsCall
	redisCall
	roaringCall
)

// recording is an import into a cluster. The node that takes it only writes its
// calls down. Every replica then makes them, at the import's place in the log.
type recording struct {
	replica *Replica
	file    *os.File
	packed  *s2.Writer
	steps   *gob.Encoder
}

func (im *Import) record(step importStep) (err error) {
	r := im.recording
	if im.err != nil {
		return im.err
	}
	if err := r.replica.db.store.Room(); err != nil {
		return err
	}
	if r.file == nil {
		if r.file, err = r.replica.Scratch(); err != nil {
			return err
		}
		r.packed = s2.NewWriter(r.file, s2.WriterConcurrency(1))
		r.steps = gob.NewEncoder(r.packed)
	}
	return r.steps.Encode(step)
}

func (r *recording) close() {
	if r != nil && r.file != nil {
		r.file.Close()
	}
}

func (r *recording) propose(ctx context.Context, opts CommitOptions) (Imported, error) {
	receipt, err := opts.Once.ofImport().receipt(r.replica.db.now())
	if err != nil {
		return Imported{}, err
	}
	var steps body
	if r.file != nil {
		err := r.packed.Close()
		size, seekErr := r.file.Seek(0, io.SeekCurrent)
		if err := errors.Join(err, seekErr); err != nil {
			return Imported{}, err
		}
		steps = io.NewSectionReader(r.file, 0, size)
	}
	opts.Once = Once{}
	return propose[Imported](ctx, r.replica, request{Kind: importRequest, Agreed: true, Commit: &opts, Receipt: encodeReceipt(receipt)}, steps)
}

func (db *DB) replayImport(ctx context.Context, in io.Reader, opts CommitOptions) (Imported, error) {
	im, steps := db.NewImport(), gob.NewDecoder(s2.NewReader(in))
	defer im.Close()
	for im.recording = nil; ; {
		var step importStep
		err := steps.Decode(&step)
		if errors.Is(err, io.EOF) {
			return im.Commit(ctx, opts)
		} else if err == nil {
			err = step.replay(ctx, im)
		}
		if err != nil {
			return Imported{}, err
		}
	}
}

func (s *importStep) replay(ctx context.Context, im *Import) error {
	switch s.Call {
	case addCall:
		return im.Add(ctx, s.IDs, s.Tags...)
	case pairsCall:
		return im.AddPairs(ctx, s.IDs, s.Tags, s.TagIndexes)
	case tableCall:
		return im.AddTable(ctx, s.IDs, s.Columns, s.Order)
	case eventsCall:
		return im.AddEvents(ctx, s.Events)
	case redisCall:
		return im.AddRedis(ctx, s.Tags[0], s.ByteOffset, s.Data)
	}
	return im.AddRoaring(ctx, s.Tags[0], s.Data)
}

// dropForeign takes the users of other shards out of the import's sets.
func (k *committing) dropForeign() {
	if k.catalog.Shard == nil {
		return
	}
	for i, s := range k.staged.allSets() {
		k.users[i] = k.catalog.Shard.Part(k.users[i])
		k.staged.overflow.TakeAll(k.users[i].Objects())
		s.parts = []*bitmap.Bitmap{k.users[i]}
	}
}

// total turns the import's counts into those of all shards, and judges its
// replacements by them. It takes and returns how many users it listed.
func (k *committing) total(listed uint64) (uint64, error) {
	counts := []uint64{listed, k.NewUsers, k.Added, k.Removed}
	for _, r := range k.replacements {
		counts = append(counts, r.before, r.removed)
	}
	counts = k.catalog.Shard.Sum(counts...)
	k.NewUsers, k.Added, k.Removed = counts[1], counts[2], counts[3]
	for i, r := range k.replacements {
		if err := (replacement{r.what, counts[4+2*i], counts[5+2*i]}).check(); err != nil {
			return 0, err
		}
	}
	return counts[0], nil
}

// alignDays has every shard keep the same of an import's days, at the same scale.
func (s *stagedEvents) alignDays(k *committing, days []*catalog.Day) error {
	if k.catalog.Shard == nil {
		return nil
	}
	for i, day := range days {
		addition, err := day.AddSpilling(s.days[i].scale, k.staged.overflow)
		if err != nil {
			return errorf(ErrInvalid, "on %v, %v", spellDay(day.Number), err)
		}
		days[i] = addition.Finish()
	}
	k.catalog.Shard.NoteElsewhere(days)
	return nil
}
