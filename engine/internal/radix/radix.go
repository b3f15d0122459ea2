// Package radix sorts the large batches of positions and hashes that imports
// produce, several times faster than a comparison sort.
package radix

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/throngdb/throng/engine/internal/object"
)

// spares holds scratch space for keys of either size.
var spares = sync.Pool{New: func() any { return new([]uint64) }}

// Sort sorts keys. The bits below ignored are a payload that must already
// ascend, such as a row number; they are not looked at.
func Sort[K uint32 | uint64](keys []K, ignored int) {
	const digitBits = 11
	if len(keys) < 512 || slices.IsSorted(keys) {
		slices.Sort(keys)
		return
	}
	var differing K
	for _, key := range keys {
		differing |= key ^ keys[0]
	}
	spare := spares.Get().(*[]uint64)
	defer spares.Put(spare)
	*spare = slices.Grow((*spare)[:0], len(object.Raw(keys))/8+1)
	from, to := keys, object.View[K](object.Raw((*spare)[:cap(*spare)]))[:len(keys)]
	for shift := ignored; differing>>shift != 0; shift += digitBits {
		shift += bits.TrailingZeros64(uint64(differing >> shift))
		var next [1 << digitBits]int
		for _, key := range from {
			next[key>>(shift&63)%(1<<digitBits)]++
		}
		sum := 0
		for digit, n := range &next {
			next[digit], sum = sum, sum+n
		}
		for _, key := range from {
			slot := &next[key>>(shift&63)%(1<<digitBits)]
			to[*slot] = key
			*slot++
		}
		from, to = to, from
	}
	copy(keys, from)
}
