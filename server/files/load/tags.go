package load

import (
	"encoding/binary"
	"errors"

	"golang.org/x/text/unicode/norm"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server/files/cell"
)

const recentBits = 12

// tagTable numbers the tags or the events of the message being gathered, by
// their spelling in the file. A map would take as long as all the rest of a row, so a small
// table of recent spellings stands before it.
type tagTable struct {
	names   []string
	bytes   int // what the names add to the message
	indexes map[string]uint32
	recent  [1 << recentBits]recentTag
}

type recentTag struct {
	key      tagKey
	spelling string
	index    uint32
}

// tagKey is a spelling's length and both its ends: all of it, up to 16 bytes.
type tagKey struct {
	head, tail uint64
	length     int
}

func keyOf(cell []byte) tagKey {
	switch n := len(cell); {
	case n >= 8:
		return tagKey{binary.LittleEndian.Uint64(cell), binary.LittleEndian.Uint64(cell[n-8:]), n}
	case n >= 4:
		return tagKey{uint64(binary.LittleEndian.Uint32(cell)), uint64(binary.LittleEndian.Uint32(cell[n-4:])), n}
	default:
		return tagKey{uint64(cell[0]) | uint64(cell[n/2])<<8, uint64(cell[n-1]), n}
	}
}

// take gives the names away, and starts again.
func (t *tagTable) take() []string {
	names := t.names
	*t = tagTable{}
	return names
}

// tagIndex returns the number of the tag that a cell, which is not empty, names.
func (l *loader) tagIndex(text []byte) (uint32, error) {
	t, key := &l.tagIndexes, keyOf(text)
	slot := &t.recent[(key.head*0x9e3779b97f4a7c15^key.tail)*0xff51afd7ed558ccd>>(64-recentBits)]
	if slot.key == key && (len(text) <= 16 || slot.spelling == string(text)) {
		return slot.index, nil
	}
	index, ok := t.indexes[string(text)]
	if !ok {
		spelling := string(text)
		if !l.Table.Raw && cell.IsSheetError(text) {
			return 0, cell.ErrSheetError
		}
		name, err := l.tagName(spelling)
		if err != nil {
			return 0, err
		}
		if t.indexes == nil {
			t.indexes = map[string]uint32{}
		}
		index = uint32(len(t.names))
		t.indexes[spelling], t.names = index, append(t.names, name)
		t.bytes += len(name) + 3
		*slot = recentTag{key, spelling, index}
	}
	return index, nil
}

// tagName returns a tag's name, and counts the tag as imported.
func (l *loader) tagName(spelling string) (string, error) {
	name, err := l.fullName(spelling)
	if err == nil {
		l.tagNames[name] = struct{}{}
	}
	return name, err
}

// fullName composes accents as a keyboard does, so that the name can be typed.
func (l *loader) fullName(spelling string) (string, error) {
	if spelling == "" {
		return "", errors.New("the name is empty")
	}
	name := norm.NFC.String(l.Prefix + spelling)
	return name, engine.CheckName(name)
}
