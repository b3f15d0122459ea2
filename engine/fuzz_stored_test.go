package engine

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/throngdb/throng/engine/internal/archive"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/wire"
	"github.com/throngdb/throng/grammar"
	"github.com/throngdb/throng/store/simdisk"
)

// sampleBackup is a backup of every kind of data, taken apart.
type sampleBackup struct {
	db               *DB
	objects, records [][]byte
}

func newSampleBackup(f *testing.F) *sampleBackup {
	s := &sampleBackup{db: openOn(f, simdisk.New(), Options{now: fixtureClock})}
	storeEveryKind(f, s.db)
	write(f, s.db, everyChange()...)
	must(f, archive.Read(bytes.NewReader(backupOf(f, s.db)), func(kind archive.Kind, data []byte) error {
		switch kind {
		case archive.Object:
			s.objects = append(s.objects, slices.Clone(data))
		case archive.Record:
			s.records = append(s.records, slices.Clone(data))
		}
		return nil
	}))
	return s
}

// try decodes a catalog as a restore would. Whatever passes the check has to be
// safe to use.
func (s *sampleBackup) try(t *testing.T, objects, records [][]byte) {
	staged := &stagedBackup{catalog: catalog.New()}
	for _, data := range objects {
		staged.objects = append(staged.objects, object.New(data))
	}
	for _, data := range records {
		if !staged.decode(archive.Record, data) {
			return
		}
	}
	var checked Checked
	if must(t, checked.catalog(t.Context(), staged.catalog)); len(checked.Problems) == 0 {
		s.use(t, staged.catalog)
	}
}

func (s *sampleBackup) use(t *testing.T, c *catalog.Catalog) {
	v := &Version{db: s.db, catalog: c}
	for name := range v.Names("") {
		if name.Kind == Tag {
			wantCount(t, v, grammar.QuoteName(name.Name)+" XOR all()", v.KnownUsers()-name.Users)
		}
		if e := c.Names.Exact(name.Name); e.Attribute != nil {
			for key, offsets := range e.Users().Offsets() {
				c.Speller(catalog.Source{Attribute: e.Attribute}).Append(nil, key, offsets)
			}
		}
	}
	c.Erased.Sieve().Rows([]uint32{1}, []string{"erased"})
	for feed := range c.Feeds.After("") {
		// A farewell is sealed, so one that is whole was made by an erasure.
		_, err := (&Segment{version: v}).erasedExits(feed.Feed.Farewells(), c.Known)
		must(t, err)
	}
	for _, expression := range []string{"@golden", "age < 0", "count(visit) > 0", "sum(buy) > 1"} {
		if segment, err := v.Segment(Query{Expression: expression}); err == nil {
			_, err = segment.Count(t.Context())
			must(t, err)
		}
	}
}

func FuzzLogEntry(f *testing.F) {
	s := newSampleBackup(f)
	for _, change := range everyChange() {
		var entry wire.Writer
		entry.Len(1)
		change.encode(&entry)
		f.Add(entry.Bytes)
		entry.Text("key")
		new(catalog.Receipt).Encode(&entry)
		f.Add(entry.Bytes)
	}
	f.Fuzz(func(t *testing.T, entry []byte) {
		j, err := decodeJob(entry)
		if err != nil {
			wantError(t, err, ErrDamaged, "")
			return
		}
		c, err := s.db.scratchCatalog(t.Context())
		must(t, err)
		if a := (&applier{db: new(DB), head: c}); a.try(j) == nil {
			s.use(t, a.head)
		}
	})
}

func FuzzCatalogRecord(f *testing.F) {
	s := newSampleBackup(f)
	for _, record := range s.records {
		f.Add(record)
	}
	f.Fuzz(func(t *testing.T, record []byte) { s.try(t, s.objects, append(slices.Clip(s.records), record)) })
}

// FuzzObject overwrites a part of one object, whose size its record fixes.
func FuzzObject(f *testing.F) {
	s := newSampleBackup(f)
	for i, data := range s.objects {
		f.Add(uint8(i), uint16(0), []byte{1})
		f.Add(uint8(i), uint16(len(data)-6), []byte{1})
	}
	f.Fuzz(func(t *testing.T, which uint8, at uint16, patch []byte) {
		objects, i := slices.Clone(s.objects), int(which)%len(s.objects)
		objects[i] = slices.Clone(objects[i])
		copy(objects[i][int(at)%len(objects[i]):], patch)
		s.try(t, objects, s.records)
	})
}

// FuzzBackup covers the framing: a file that is accepted is just what its frames make.
func FuzzBackup(f *testing.F) {
	db := openOn(f, simdisk.New(), Options{})
	f.Add(backupOf(f, db))
	write(f, db, tagged("a", "1"))
	f.Add(backupOf(f, db))
	f.Fuzz(func(t *testing.T, file []byte) {
		var again bytes.Buffer
		err := archive.Read(bytes.NewReader(file), archive.NewWriter(&again).Frame)
		if err == nil && !bytes.Equal(file, again.Bytes()) || err != nil && !errors.Is(err, ErrBadBackup) {
			t.Errorf("reading gave %v and the frames of %x", err, again.Bytes())
		}
	})
}
