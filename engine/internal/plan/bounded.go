package plan

import (
	"slices"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/index"
)

const (
	// With fewer digits, an index would take many times the attribute's memory and spare little.
	minIndexedDigits = 10
	maxEdges         = 32
)

// bounded is a condition on an attribute, kept in case a count can use an index.
type bounded struct {
	index.Source
	edges   []uint64 // ascending: where each stretch of keys that pass begins, and ends
	negated bool
	users   Term
}

func (a attribute) mayBeIndexed() bool {
	return !a.literal && a.LeastIndexed > 0 && a.Users.Count() >= a.LeastIndexed && len(a.main.digits) >= minIndexedDigits
}

// noteCodes returns users, who must be those whose text has a code in the spans.
func (a attribute) noteCodes(users Term, spans []span) Term {
	if a.mayBeIndexed() {
		b := bounded{edges: appendEdges(nil, 0, clamp(spans, a.main.limit())), users: users}
		b.Key = a.Fields[catalog.MainField]
		a.note(b)
	}
	return users
}

// noteSigned returns users, who must be those whose signed Main is in the spans for
// their scale. Their key is the magnitude, with the sign and then the scale above it.
func (a attribute) noteSigned(users Term, scales []uint64, spans [][]span) Term {
	if !a.mayBeIndexed() {
		return users
	}
	main, b := a.Fields[catalog.MainField], bounded{users: users}
	if b.Key = slices.Concat(main[1:], main[:1]); len(scales) > 1 {
		b.Key = append(b.Key, a.Fields[catalog.ExtraField]...)
	} else {
		scales = []uint64{0}
	}
	for i, scale := range scales {
		for sign, magnitudes := range [...][]span{spans[i], negatedSpans(spans[i])} {
			b.edges = appendEdges(b.edges, (scale<<1|uint64(sign))<<(len(main)-1), clamp(magnitudes, a.main.above(1).limit()))
		}
	}
	a.note(b)
	return users
}

func appendEdges(edges []uint64, first uint64, spans []span) []uint64 {
	for _, s := range spans {
		edges = append(edges, first+s.low.Uint64(), first+s.high.Uint64()+1)
	}
	return edges
}

// note keeps a condition and its complement.
func (a attribute) note(b bounded) {
	if len(b.Key) > index.MaxDigits || len(b.edges) > maxEdges {
		return
	}
	slices.Sort(b.edges)
	b.Name, b.Users = a.name, a.Users
	opposite := b
	opposite.negated, opposite.users = true, a.not(b.users)
	a.ranges = append(a.ranges, b, opposite)
}
