package simdisk

import (
	"errors"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2/sstable"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// Contents returns what somebody could read from each file below a directory: its
// bytes as they are, followed for a table by all of its entries decompressed,
// including those that are deleted or overwritten.
func (d *Disk) Contents(dir string) (map[string][]byte, error) {
	// Nothing comes or goes in a copy, but it may catch a table half written.
	for start := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		files, all := d.files.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: 100, RNG: rand.New(rand.NewPCG(0, 0))}), map[string][]byte{}
		if err := readBelow(files, dir, all); err == nil || time.Since(start) > 5*time.Second {
			return all, err
		}
	}
}

func readBelow(files vfs.FS, path string, into map[string][]byte) error {
	if info, err := files.Stat(path); err != nil {
		return err
	} else if info.IsDir() {
		names, err := files.List(path)
		for _, name := range names {
			err = errors.Join(err, readBelow(files, filepath.Join(path, name), into))
		}
		return err
	}
	file, err := files.Open(path)
	if err != nil {
		return err
	}
	data, err := io.ReadAll(file)
	if into[path] = data; filepath.Ext(path) == ".sst" && err == nil {
		entries, failure := decompressed(data)
		into[path], err = slices.Concat(data, entries), failure
	}
	return errors.Join(err, file.Close())
}

func decompressed(table []byte) (entries []byte, _ error) {
	reader, err := sstable.NewMemReader(table, sstable.ReaderOptions{})
	if err != nil {
		return nil, err
	}
	it, err := reader.NewIter(sstable.NoTransforms, nil, nil, sstable.AssertNoBlobHandles)
	if err != nil {
		return nil, errors.Join(err, reader.Close())
	}
	for kv := it.First(); kv != nil && err == nil; kv = it.Next() {
		var value []byte
		value, _, err = kv.Value(nil)
		entries = append(append(entries, kv.K.UserKey...), value...)
	}
	return entries, errors.Join(err, it.Close(), reader.Close())
}
