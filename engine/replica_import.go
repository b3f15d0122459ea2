package engine

import (
	"context"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"slices"
	"time"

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
	// Skipped is how many rows were left out for being about erased users.
	Skipped uint64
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
	if err := r.replica.room(); err != nil {
		return err
	}
	if r.file == nil {
		if r.file, err = r.replica.Scratch(); err != nil {
			return err
		}
		r.packed = s2.NewWriter(r.file, s2.WriterConcurrency(1))
		r.steps = gob.NewEncoder(r.packed)
	}
	if step.IDs.Len() > 0 {
		step.leaveOut(im.erasedRows(step.IDs))
	}
	return r.steps.Encode(step)
}

// leaveOut keeps some rows out of the log, unless the step is to be refused anyway.
// Events keep theirs, by which their file is known again.
func (s *importStep) leaveOut(rows []int) {
	n, columns := s.IDs.Len(), slices.Concat(s.Columns, s.Order)
	if len(rows) == 0 || s.Call == pairsCall && len(s.TagIndexes) != n {
		return
	}
	for i, col := range columns {
		if _, err := col.encode(n, catalog.Zone{Location: time.UTC}, func(int, catalog.Cell) {}); err != nil {
			return
		}
		if len(col.TextIndexes) > 0 && col.Kind == TextAttribute {
			texts := make([]string, n)
			for row, index := range col.TextIndexes {
				if !col.missing(row) {
					texts[row] = col.Texts[index]
				}
			}
			col.Texts = texts
		}
		columns[i] = Column{
			Name: col.Name, Kind: col.Kind, Missing: keptOf(col.Missing, n, rows), Texts: keptOf(col.Texts, n, rows),
			Numbers: keptOf(col.Numbers, n, rows), Times: keptOf(col.Times, n, rows), Points: keptOf(col.Points, n, rows),
		}
	}
	s.IDs, s.TagIndexes, s.Skipped = s.IDs.without(rows), keptOf(s.TagIndexes, n, rows), uint64(len(rows))
	s.Columns, s.Order = columns[:len(s.Columns)], columns[len(s.Columns):]
}

// keptOf is withoutRows for a list that has n items if it is in use.
func keptOf[T any](list []T, n int, rows []int) []T {
	if len(list) != n {
		return nil
	}
	return withoutRows(list, 1, rows)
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
	return propose[Imported](ctx, r.replica, request{Kind: importRequest, Agreed: true, Zones: zoneRules{}, Commit: &opts, Receipt: encodeReceipt(receipt)}, steps)
}

func (db *DB) replayImport(ctx context.Context, in io.Reader, opts CommitOptions) (Outcome, error) {
	im, steps := db.NewImport(), gob.NewDecoder(s2.NewReader(in))
	defer im.Close()
	im.recording, im.zone = nil, db.Current().catalog.WritingZone()
	for leftOut := uint64(0); ; {
		var step importStep
		err := steps.Decode(&step)
		if errors.Is(err, io.EOF) {
			done, err := im.Commit(ctx, opts)
			return Outcome{reply: done, namesErased: im.skipped > leftOut}, err
		} else if err == nil {
			im.skipped, leftOut = im.skipped+step.Skipped, leftOut+step.Skipped
			err = step.replay(ctx, im)
		}
		if err != nil {
			return Outcome{namesErased: im.skipped > leftOut}, err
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
