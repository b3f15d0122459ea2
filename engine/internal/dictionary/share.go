package dictionary

import (
	"cmp"
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/throngdb/throng/engine/internal/object"
)

const (
	// stretchPages is how many pages a goroutine takes at a time.
	stretchPages = 64
	stretchTexts = stretchPages * pageTexts
)

func (d *Dictionary) stretches() int { return (d.Len() + stretchTexts - 1) / stretchTexts }

// Share divides the codes among up to that many goroutines, the caller's included.
// Each calls newVisit once, perhaps at the same time, and then visits stretches of
// codes that start at multiples of 65,536.
func (d *Dictionary) Share(ctx context.Context, workers int, newVisit func() func(first, end uint32)) error {
	var claimed atomic.Int64
	claim := func() int64 { return claimed.Add(stretchTexts) - stretchTexts }
	work := func() (err error) {
		defer object.Catch(&err)
		visit, size := newVisit(), int64(d.size)
		for first := claim(); first < size && ctx.Err() == nil; first = claim() {
			visit(uint32(first), uint32(min(first+stretchTexts, size)))
		}
		return ctx.Err()
	}
	var helpers errgroup.Group
	for range min(workers, d.stretches()) - 1 {
		helpers.Go(work)
	}
	return cmp.Or(work(), helpers.Wait())
}
