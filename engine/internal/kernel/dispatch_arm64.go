package kernel

const neon = portable + 1

var setNames = []string{"portable", "neon"}

// bestSet has nothing to detect: Go itself needs NEON on arm64.
func bestSet() int32 { return neon }

func run(steps []Step, size int) int {
	if active.Load() == neon {
		return runNEON(&steps[0], len(steps), size, &tables)
	}
	return runPortable(steps, size)
}

func pack(p Packed, d *Dense) int {
	if active.Load() == neon {
		return packNEON(&p[0], d, &tables.compress)
	}
	return packPortable(p, d)
}

func extract(dst []uint16, d *Dense) int {
	if active.Load() == neon {
		return extractNEON(&dst[0], d, &tables.offsets)
	}
	return extractPortable(dst, d)
}

//go:noescape
func runNEON(steps *Step, n, size int, tables *byteTables) int

//go:noescape
func packNEON(packed *byte, dense *Dense, table *[256][8]byte) int

//go:noescape
func extractNEON(dst *uint16, dense *Dense, table *[256][8]byte) int

//go:noescape
func prefetchOffsets(data []byte, offsets []uint16, shift uint)

//go:noescape
func prefetchLines(data []byte)
