package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/wire"
)

// Checked is what a check read and found.
type Checked struct {
	Version                 uint64
	Records, Objects, Bytes uint64
	// Problems has a line for each record that is wrong, up to 100.
	Problems []string
}

const maxProblems = 100

// Check reads all stored bytes that the current version depends on, and verifies
// their checksums and their meaning. Writes go on meanwhile. Damage is reported
// in the result, and is no error.
func (db *DB) Check(ctx context.Context) (Checked, error) {
	v := db.Current()
	checked := Checked{Version: v.number}
	err := errors.Join(
		db.store.Records(func(string, []byte) error { return ctx.Err() }),
		db.store.Replay(func(_ uint64, entry []byte) error {
			_, err := decodeJob(entry)
			return err
		}))
	if err := checked.note(ctx, "the checkpoint and log", err); err != nil {
		return checked, err
	}
	if err = checked.catalog(ctx, v.catalog); errors.Is(err, ErrExpired) {
		return db.Check(ctx) // an erasure took objects away under it
	}
	return checked, err
}

// note keeps a problem, or returns an error that is not about the data.
func (c *Checked) note(ctx context.Context, where string, err error) error {
	if errors.Is(err, ErrClosed) || errors.Is(err, ErrExpired) {
		return err
	}
	if err != nil && len(c.Problems) < maxProblems {
		c.Problems = append(c.Problems, fmt.Sprintf("%s: %.300v", where, err))
	}
	return ctx.Err()
}

func (c *Checked) catalog(ctx context.Context, of *catalog.Catalog) error {
	checker, sound := catalog.NewChecker(of), map[*object.Object]bool{}
	var buffer []byte
	for record := range of.Records() {
		var err error
		// What is loaded may be right while the disk is not.
		record.New.Encode(&wire.Writer{Visit: func(o *object.Object) {
			if err == nil && !sound[o] && ctx.Err() == nil {
				buffer, err = o.AppendStored(buffer[:0])
				sound[o], c.Objects, c.Bytes = err == nil, c.Objects+1, c.Bytes+uint64(o.Size())
			}
		}})
		if c.Records++; err == nil && ctx.Err() == nil {
			err = checker.Record(record.New)
		}
		if err != nil || ctx.Err() != nil {
			if err := c.note(ctx, checker.Describe(record), err); err != nil {
				return err
			}
		}
	}
	return nil
}
