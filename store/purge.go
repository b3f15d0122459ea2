package store

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"
)

// NotePurge stores that a purge is due, with the next sync.
func (s *Store) NotePurge() error {
	return s.commit(pebble.NoSync, func(b *pebble.Batch) error { return b.Set([]byte{purgeKey}, nil, nil) })
}

// PurgeIsDue reports whether NotePurge was called after the last ForgetPurge.
func (s *Store) PurgeIsDue() (due bool, err error) {
	err = s.scan(purgeKey, func(_, _ []byte) error {
		due = true
		return nil
	})
	return due, err
}

// ForgetPurge undoes NotePurge.
func (s *Store) ForgetPurge() error {
	return s.commit(pebble.NoSync, func(b *pebble.Batch) error { return b.Delete([]byte{purgeKey}, nil) })
}

// Purge deletes some loose objects, given in order. When it returns, no file holds
// them, or any value that was deleted or overwritten before the call.
//
// To Pebble a deletion is only a newer entry. The value stays in its table until a
// compaction brings the two together, that table stays until no read uses it, and
// old logs are kept to be written over. Its manifests hold keys but no values, and
// with these options it makes no blob files.
func (s *Store) Purge(ctx context.Context, ids []uint64) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.guard.closing, cancel)()
	step := func(call func(context.Context) error) error {
		err := s.guard.use(func() error { return readError(call(ctx)) })
		if failure := s.Failure(); failure != nil {
			return failure
		}
		return err
	}
	if err := step(s.removeLogs); err != nil {
		return err
	}
	if err := step(s.sinkTables); err != nil {
		return err
	}
	// Deleted together, they would make one table that overlaps all between them.
	for stretch := range stretches(ids) {
		if err := s.deleteObjects(stretch); err != nil {
			return err
		}
		if err := step(func(ctx context.Context) error { return s.compact(ctx, stretch) }); err != nil {
			return err
		}
	}
	return step(s.awaitRemovals)
}

// removeLogs moves on to a new log, and removes all earlier ones.
func (s *Store) removeLogs(ctx context.Context) error {
	defer s.fuse.stopRecycling()()
	logs, err := s.filesLike("*.log")
	if err != nil {
		return err
	}
	flushed, err := s.db.AsyncFlush()
	if err != nil {
		return err
	}
	select {
	case <-flushed:
	case <-ctx.Done():
		return ctx.Err()
	}
	// The REPL's history may quote any ID or value.
	for _, path := range append(logs, HistoryPath(s.dir)) {
		_ = s.fuse.Remove(path) // a failure blows the fuse
	}
	return nil
}

// sinkTables compacts every table that exists now into the last level, where each
// key has only its newest value. Tables there are rewritten only if they overlap.
func (s *Store) sinkTables(ctx context.Context) error {
	newest := pebble.SeqNum(0)
	for round := 0; ; round++ {
		levels, err := s.db.SSTables()
		if err != nil {
			return err
		}
		above := slices.Concat(levels[:len(levels)-1]...)
		for i := 0; round == 0 && i < len(above); i++ {
			newest = max(newest, above[i].LargestSeqNum)
		}
		above = slices.DeleteFunc(above, func(t pebble.SSTableInfo) bool { return t.SmallestSeqNum > newest })
		if len(above) == 0 {
			return nil
		}
		// One call takes a table only as far as the deepest level in use when it began.
		for _, t := range above {
			if err := s.compactKeys(ctx, t.Smallest.UserKey, append(slices.Clip(t.Largest.UserKey), 0)); err != nil {
				return err
			}
		}
	}
}

// awaitRemovals waits until the tables that were replaced are gone for good.
func (s *Store) awaitRemovals(ctx context.Context) error {
	// One that is not in use may also be one that is still being written.
	unused, err := s.filesLike("*.sst")
	for err == nil {
		if unused, err = s.stillUnused(unused); err != nil || len(unused) == 0 {
			break
		}
		select {
		case <-time.After(2 * time.Millisecond):
			err = s.Failure()
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if err != nil {
		return err
	}
	return s.fuse.change(func() error {
		return errors.Join(syncDirectory(s.disk.fs(), dataPath(s.dir)), syncDirectory(s.disk.fs(), s.dir))
	})
}

// stillUnused returns those of some tables' files that exist, but not for Pebble.
func (s *Store) stillUnused(paths []string) ([]string, error) {
	levels, err := s.db.SSTables()
	used := map[string]bool{}
	for _, table := range slices.Concat(levels...) {
		used[table.BackingSSTNum.String()+".sst"] = true
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		if used[filepath.Base(path)] {
			return true
		}
		_, err := s.disk.fs().Stat(path)
		return errors.Is(err, fs.ErrNotExist)
	}), err
}

func (s *Store) filesLike(pattern string) (paths []string, _ error) {
	names, err := s.disk.fs().List(dataPath(s.dir))
	for _, name := range names {
		if matches, _ := filepath.Match(pattern, name); matches {
			paths = append(paths, filepath.Join(dataPath(s.dir), name))
		}
	}
	return paths, err
}
