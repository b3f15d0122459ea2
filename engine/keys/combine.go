package keys

import (
	"context"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/keyspace"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/plan"
)

// Op says which bits of its sources Combine keeps.
type Op = keyspace.Op

// The operations.
const (
	And   = keyspace.And
	Or    = keyspace.Or
	Xor   = keyspace.Xor
	One   = keyspace.One
	Diff  = keyspace.Diff
	Diff1 = keyspace.Diff1
	AndOr = keyspace.AndOr
	Not   = keyspace.Not
)

// Combine makes the key the result of an operation on strings, as long as the
// longest of them. If they are all empty it removes the key. It makes nobody known.
func (k *Key) Combine(op Op, sources []*Key) {
	if !k.Exists() && !slices.ContainsFunc(sources, func(s *Key) bool { return s.Len() > 0 }) {
		return
	}
	w := k.effect(combineEffect)
	w.Uint(uint64(op))
	w.Len(len(sources))
	x := k.tx.executor
	f := &keyspace.Formula{
		Op: op,
		Solve: func(f *keyspace.Formula) *bitmap.Bitmap {
			return loaded(x.Bitmap(context.Background(), plan.Formula(f)))
		},
		Count: func(f *keyspace.Formula) uint64 {
			return loaded(x.Count(context.Background(), plan.Formula(f), nil))
		},
	}
	v := keyspace.Value{Kind: String}
	inputs := map[*Key]*keyspace.Bits{}
	for _, source := range sources {
		if w.Text(source.name); inputs[source] == nil {
			inputs[source] = source.bits()
		}
		f.Inputs, v.Length = append(f.Inputs, inputs[source]), max(v.Length, source.Len())
	}
	if v.Length == 0 {
		k.remove()
		return
	}
	if op == Not {
		f.Op, f.Inputs = Diff, slices.Insert(f.Inputs, 0, keyspace.Stored(bitmap.FromRange(0, v.Length*8)))
	}
	v.Derived = op == Not || slices.ContainsFunc(sources, func(s *Key) bool { return s.Exists() && (!s.isTag || s.value.Derived) })
	if v.Bits = keyspace.Deferred(f); v.Length <= keyspace.MaxInline {
		v.Inline, v.Bits = v.Bits.Bitmap().AppendBytes(nil, 0, v.Length), nil
	}
	if k.value.Bits == nil || k.value.Bits.Formula() == nil { // or else it takes over an old debt
		k.tx.debt += v.Length
	}
	k.replace(v)
	if k.tx.catalog.Erased.Any() {
		k.admit() // what is not Derived is known already
	}
}

// loaded passes on the one failure that the executor can have here, of a load.
func loaded[T any](result T, err error) T {
	if err != nil {
		object.Throw(err)
	}
	return result
}
