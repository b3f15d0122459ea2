package kernel

import (
	"math/bits"
	"sync"
)

// ProductDigits is how many digits CountProducts takes.
const ProductDigits = 4

// ProductCounts has a count for each set of digits.
type ProductCounts = [1 << ProductDigits]uint64

// CountProducts sets counts[i] to how many offsets are in users, and in
// every digit d for which bit d of i is one.
func CountProducts(users *Dense, digits *[ProductDigits]*Dense, counts *ProductCounts) {
	countProducts(users, digits, counts)
}

// evenProducts are those without digit 0, from which the others follow.
type evenProducts [1 << ProductDigits / 2]Dense

var spareProducts = sync.Pool{New: func() any { return new(evenProducts) }}

func countProductsInTurn(users *Dense, digits *[ProductDigits]*Dense, counts *ProductCounts) {
	products := spareProducts.Get().(*evenProducts)
	defer spareProducts.Put(products)
	for i := range counts {
		steps := [...]Step{DenseStep(Load, users), DenseStep(And, users), DenseStep(Store, &products[i/2])}
		if i > 0 {
			steps[0], steps[1] = DenseStep(Load, &products[i&(i-1)/2]), DenseStep(And, digits[bits.TrailingZeros(uint(i))])
		}
		counts[i] = uint64(Run(steps[:3-i%2], BlockTiles))
	}
}
