package exec

import "github.com/throngdb/throng/engine/internal/bitmap"

// A node with more terms than this keeps an agenda.
const wideNode = 64

// agenda files a wide node's terms under the next chunk in which each may hold
// anyone. A union of many thin tags then costs in proportion to their users, and
// not to terms times chunks.
type agenda struct {
	// Each chunk has a linked list of term numbers, plus one so that zero ends it.
	first, next []int32
	chunk       uint32 // the lists before it are empty
	due         []int32
}

// newAgenda has every term due at once.
func newAgenda(terms int, endChunk uint32) *agenda {
	a := &agenda{first: make([]int32, endChunk+1), next: make([]int32, terms)}
	for term := range int32(terms) {
		a.file(term, 0)
	}
	return a
}

func (a *agenda) file(term int32, chunk uint32) {
	if int(chunk) < len(a.first) {
		a.next[term], a.first[chunk] = a.first[chunk], term+1
	}
}

// take removes and returns the terms that are due by a chunk.
func (a *agenda) take(chunk uint32) []int32 {
	for a.due = a.due[:0]; a.chunk <= chunk && int(a.chunk) < len(a.first); a.chunk++ {
		for link := a.first[a.chunk]; link != 0; link = a.next[link-1] {
			a.due = append(a.due, link-1)
		}
	}
	return a.due
}

// nextChunk returns the first chunk in which a term is due.
func (a *agenda) nextChunk() uint32 {
	for chunk := a.chunk; int(chunk) < len(a.first); chunk++ {
		if a.first[chunk] != 0 {
			return chunk
		}
	}
	return bitmap.NoChunk
}
