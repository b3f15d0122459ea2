package engine

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/sliced"
)

// pool serves a query of several passes, each of which depends on the totals of
// those before, as the search for a percentile does.
//
// Such a query makes each pass through pooled. The node that was asked runs the
// query, and has the shards make each pass. A shard runs the query from its start,
// takes the earlier totals from the inquiry, and stops after the one pass that
// is new. So it keeps nothing between passes, and any replica can make the next.
type pool struct {
	inquiry
	version *Version // that was asked

	isAnswering bool
	part        any // of the new pass
}

type poolKey struct{}

var errPooled = errors.New("the shard has made its pass")

// pooling returns the context for a query that has passes.
func (v *Version) pooling(ctx context.Context, q inquiry) context.Context {
	if !v.isSpread() || ctx.Value(poolKey{}) != nil {
		return ctx
	}
	return context.WithValue(ctx, poolKey{}, &pool{inquiry: q, version: v})
}

// pooled returns what a pass gives on all of the data.
func pooled[T any](ctx context.Context, pass func() (T, error), merge func(all, more T) T) (all T, err error) {
	p, _ := ctx.Value(poolKey{}).(*pool)
	switch {
	case p == nil:
		return pass()
	case p.isAnswering && len(p.PooledSoFar) > 0:
		err = gob.NewDecoder(bytes.NewReader(p.PooledSoFar[0])).Decode(&all)
		p.PooledSoFar = p.PooledSoFar[1:]
		return all, err
	case p.isAnswering:
		if p.part, err = pass(); err == nil {
			err = errPooled
		}
		return all, err
	case len(p.PooledSoFar) == 1:
		p.version.hold()
	}
	if all, err = merged(ctx, p.version, p.inquiry, merge); err != nil {
		return all, err
	}
	var total bytes.Buffer
	err = gob.NewEncoder(&total).Encode(all)
	p.PooledSoFar = append(p.PooledSoFar, total.Bytes())
	return all, err
}

// summed is pooled for a pass that counts.
func summed[N uint32 | uint64](ctx context.Context, pass func() ([]N, error)) ([]N, error) {
	return pooled(ctx, pass, addUp[N])
}

func addUp[N uint32 | uint64](all, more []N) []N {
	for i, n := range more {
		all[i] += n
	}
	return all
}

func addUpRows(all, more [][]uint64) [][]uint64 {
	for i, row := range more {
		addUp(all[i], row)
	}
	return all
}

// outline is what an entry's shape owes to the values on one shard.
type outline struct {
	Digits []int // of each field of each table
	Scales []uint64
}

// outlined returns an entry that has the digits and the scales of all shards.
// The digits that this one lacks are empty.
func (v *Version) outlined(ctx context.Context, e *catalog.Entry) (*catalog.Entry, error) {
	if v.catalog.Shard == nil {
		return e, nil
	}
	tables := e.Tables()
	all, err := pooled(v.pooling(ctx, inquiry{Asks: entryOutline, Texts: []string{e.Name}}), func() (own outline, _ error) {
		for _, table := range tables {
			for _, field := range table.Fields {
				own.Digits = append(own.Digits, len(field))
			}
		}
		if e.Attribute != nil {
			own.Scales = e.Attribute.Scales
		}
		return own, nil
	}, func(all, more outline) outline {
		for i, digits := range more.Digits {
			all.Digits[i] = max(all.Digits[i], digits)
		}
		all.Scales = slices.Compact(slices.Sorted(slices.Values(append(all.Scales, more.Scales...))))
		return all
	})
	if err != nil {
		return nil, err
	}
	for t := range tables {
		tables[t].Fields = slices.Clone(tables[t].Fields)
		for f, field := range tables[t].Fields {
			tables[t].Fields[f] = slices.Concat(field, slices.Repeat(sliced.Field{bitmap.Empty}, all.Digits[0]-len(field)))
			all.Digits = all.Digits[1:]
		}
	}
	if e = e.WithTables(tables); e.Attribute != nil {
		e.Attribute.Scales = all.Scales
	}
	return e, nil
}
