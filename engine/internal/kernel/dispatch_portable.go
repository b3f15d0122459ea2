//go:build !amd64 && !arm64

package kernel

var setNames = []string{"portable"}

func bestSet() int32 { return portable }

func run(steps []Step, size int) int         { return runPortable(steps, size) }
func pack(p Packed, d *Dense) int            { return packPortable(p, d) }
func extract(dst []uint16, d *Dense) int     { return extractPortable(dst, d) }
func prefetchOffsets([]byte, []uint16, uint) {}
func prefetchLines([]byte)                   {}
