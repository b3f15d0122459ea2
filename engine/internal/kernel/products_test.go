package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestCountProducts(t *testing.T) {
	defer func(set int32) { active.Store(set) }(active.Load())
	var blocks [ProductDigits + 2]*Dense
	for i := range blocks {
		blocks[i] = new(Dense)
		_, _ = rand.NewChaCha8([32]byte{byte(i)}).Read(blocks[i][:]) // it cannot fail
	}
	var want ProductCounts
	for offset := range BlockBits {
		number := 0
		for i, block := range blocks {
			if block.Has(uint16(offset)) {
				number |= 1 << i
			}
		}
		for i := range want {
			if wanted := i | 3<<ProductDigits; number&wanted == wanted {
				want[i]++
			}
		}
	}
	for set := range bestSet() + 1 {
		active.Store(set)
		var got ProductCounts
		if CountProducts(blocks[4], blocks[5], (*[ProductDigits]*Dense)(blocks[:]), &got); got != want {
			t.Errorf("%s counted %v, want %v", setNames[set], got, want)
		}
	}
}
