//go:build armbe || arm64be || mips || mips64 || ppc64 || s390x || sparc64

package object

// Stored numbers are used in place, so stop the build where they would be misread.
const _ int = "Throng needs a little-endian processor"
