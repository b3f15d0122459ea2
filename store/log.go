package store

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// log holds the writes since the last checkpoint, in files of its own. Through
// Pebble, each append would wake two more threads and be written out again later.
//
// A file is named after its first position. It takes appends only until the next
// checkpoint or restart, so nothing is ever written behind a torn one.
type log struct {
	mu      sync.Mutex
	trimmed uint64 // the last checkpoint's position
	files   []logFile
	end     *runway // the last of the files, or nil if it is finished
	buffer  []byte
}

type logFile struct {
	path string
	last uint64 // position
}

const logPrefix, logDigits = "writes-", 20

// Append adds entries to the log at consecutive positions, with one sync. An old
// log must be Recovered first. If meanwhile is not nil, it may be called while
// the disk works.
func (s *Store) Append(first uint64, entries [][]byte, meanwhile func()) error {
	l, last := &s.log, first+uint64(len(entries))-1
	return s.guard.use(func() error {
		l.mu.Lock()
		defer l.mu.Unlock()
		return s.fuse.change(func() error {
			if l.end == nil {
				if err := l.begin(s.disk.fs(), dataPath(s.dir), first); err != nil {
					return err
				}
			}
			data := appendGroup(l.buffer[:0], l.end.end, first, entries)
			if cap(data) <= 1<<20 {
				l.buffer = data
			}
			l.files[len(l.files)-1].last = last
			if err := l.end.append(data, meanwhile); err != nil {
				return err
			}
			s.witness.note(last)
			return nil
		})
	})
}

func (l *log) begin(disk vfs.FS, dir string, first uint64) error {
	path := filepath.Join(dir, fmt.Sprintf("%s%0*d", logPrefix, logDigits, first))
	file, err := disk.Create(path, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	makePrivate(file)
	l.end, l.files = &runway{file: file}, append(l.files, logFile{path: path})
	return syncDirectory(disk, dir)
}

func (l *log) finish() {
	if l.end != nil {
		_ = l.end.file.Close() // all that matters is synced
		l.end = nil
	}
}

// trimLog removes the files that hold nothing after a position.
func (s *Store) trimLog(position uint64) {
	l := &s.log
	l.mu.Lock()
	l.finish()
	all := l.files
	l.trimmed = position
	l.files = slices.DeleteFunc(slices.Clone(all), func(f logFile) bool { return f.last <= position })
	l.mu.Unlock()
	for _, f := range all {
		if f.last <= position {
			_ = s.fuse.Remove(f.path) // a failure blows the fuse
		}
	}
}

// Replay visits the entries that came after the last checkpoint, in order.
func (s *Store) Replay(visit func(position uint64, entry []byte) error) error {
	return s.guard.use(func() (err error) {
		s.log.mu.Lock()
		trimmed, contents := s.log.trimmed, make([][]byte, len(s.log.files))
		for i := 0; i < len(contents) && err == nil; i++ {
			contents[i], err = s.readFile(s.log.files[i].path, func(vfs.File) {})
		}
		s.log.mu.Unlock()
		for i := 0; i < len(contents) && err == nil; i++ {
			err = readGroups(contents[i], func(position uint64, entry []byte) error {
				if position <= trimmed {
					return nil
				}
				return visit(position, entry)
			})
		}
		return err
	})
}

// openLog finds the files and syncs them, which a process that was killed may not
// have. It removes none, since one that looks torn may prove to be damaged.
func (s *Store) openLog() error {
	paths, err := s.filesLike(logPrefix + strings.Repeat("[0-9]", logDigits))
	if err != nil {
		return err
	}
	slices.Sort(paths)
	for _, path := range paths {
		f := logFile{path: path}
		data, err := s.readFile(path, func(file vfs.File) { _ = s.fuse.change(file.Sync) })
		if err == nil {
			err = readGroups(data, func(position uint64, _ []byte) error {
				f.last = position
				return nil
			})
		}
		if err != nil {
			return err
		}
		s.log.files = append(s.log.files, f)
	}
	return s.scan(trimmedKey, func(_, position []byte) error {
		s.log.trimmed, _ = binary.Uvarint(position)
		return nil
	})
}

func (s *Store) readFile(path string, first func(vfs.File)) ([]byte, error) {
	file, err := s.disk.fs().Open(path)
	if err != nil {
		return nil, err
	}
	first(file)
	data, err := io.ReadAll(file)
	return data, cmp.Or(err, file.Close())
}
