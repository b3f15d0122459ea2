package kernel

const (
	avx2 = portable + 1 + iota
	avx512
)

var setNames = []string{"portable", "avx2", "avx512"}
