package load

import (
	"strings"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// messageBytes is the size to aim for, well below the 4 MiB that gRPC allows.
const messageBytes = 1 << 20

// What an integer ID and a tag's index add to a message.
const integerBytes, indexBytes = 4, 2

// user is an ID that has been checked: text, or an integer if text is empty.
type user struct {
	text    string
	integer uint32
}

// sort is 0 for an integer ID, and 1 for a text ID.
func (u user) sort() int { return min(len(u.text), 1) }

// batch gathers the rows of one message.
type batch struct {
	integers, integerTags []uint32
	texts                 []string
	textTags              []uint32
	bytes                 int // about the size of the message
}

func (b *batch) add(u user) {
	if u.text == "" {
		b.integers = append(b.integers, u.integer)
		b.bytes += integerBytes
	} else {
		b.texts = append(b.texts, u.text)
		b.bytes += len(u.text) + 3
	}
}

func (b *batch) addPair(u user, tag uint32) {
	b.add(u)
	b.bytes += indexBytes
	if u.text == "" {
		b.integerTags = append(b.integerTags, tag)
	} else {
		b.textTags = append(b.textTags, tag)
	}
}

// take gives the rows away as a message, and makes room for as many again.
func (b *batch) take(tags []string) *throngv1.ImportRequest {
	rows := &throngv1.TagRows{Ids: b.takeIDs(), Tags: tags, TagIndexes: append(give(&b.integerTags), give(&b.textTags)...)}
	return &throngv1.ImportRequest{Part: &throngv1.ImportRequest_TagRows{TagRows: rows}}
}

func (b *batch) takeIDs() *throngv1.Ids {
	b.bytes = 0
	return &throngv1.Ids{Integers: give(&b.integers), Texts: give(&b.texts)}
}

// give returns a list, and leaves an empty one with a little more room.
func give[T any](list *[]T) []T {
	full := *list
	*list = make([]T, 0, len(full)+len(full)/16)
	return full
}

// addPlain gives a user the job's tags. Without any, the user only becomes known.
func (l *loader) addPlain(u user) error {
	if l.plain.add(u); l.plain.bytes < messageBytes {
		return nil
	}
	return l.flushPlain()
}

func (l *loader) flushPlain() error {
	if l.plain.bytes == 0 && l.everyTag == nil {
		return nil
	}
	return l.emit(l.plain.take(l.everyTag))
}

func (l *loader) flushPairs() error {
	if l.pairs.bytes == 0 {
		return nil
	}
	return l.emit(l.pairs.take(l.tagIndexes.take()))
}

// arena turns cells into strings with one allocation for thousands of them.
type arena struct{ block strings.Builder }

func (a *arena) keep(cell []byte) string {
	const blockBytes = 64 << 10
	if a.block.Cap()-a.block.Len() < len(cell) {
		a.block.Reset()
		a.block.Grow(blockBytes)
	}
	start := a.block.Len()
	a.block.Write(cell)
	return a.block.String()[start:]
}

// user checks an ID that is spelled as it will be stored.
func (a *arena) user(id []byte) (user, error) {
	if n, ok := engine.IntegerID(id); ok {
		return user{integer: n}, nil
	}
	text := a.keep(id)
	return user{text: text}, engine.CheckID(text)
}
