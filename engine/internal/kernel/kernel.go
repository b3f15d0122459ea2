// Package kernel holds the loops that run over one block of 65,536 positions.
//
// Every assembly routine has a twin in portable Go, and all of them use Redis's
// bit order: offset 0 is the top bit of byte 0.
package kernel

//go:generate go run -C gen . -out ../kernel_amd64.s -stubs ../stubs_amd64.go -pkg kernel

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
)

const (
	// BlockBits is how many positions a block has.
	BlockBits = 1 << 16
	// BlockBytes is the size of a dense block, which fits the L1 cache.
	BlockBytes = BlockBits / 8
)

// Dense is a block with one bit for each position.
type Dense [BlockBytes]byte

// Has reports whether an offset is set.
func (d *Dense) Has(offset uint16) bool { return d[offset>>3]&bit(offset) != 0 }

// Flip inverts one offset.
func (d *Dense) Flip(offset uint16) { d[offset>>3] ^= bit(offset) }

func bit(offset uint16) byte { return 0x80 >> (offset & 7) }

// portable is the first instruction set everywhere. An architecture lists its
// sets in setNames, where each implies the ones before it.
const portable = 0

var active atomic.Int32

func init() { active.Store(bestSet()) }

// Supported names the instruction sets that this processor can run, slowest first.
func Supported() []string { return slices.Clone(setNames[:bestSet()+1]) }

// InstructionSet names the set in use.
func InstructionSet() string { return setNames[active.Load()] }

// Use makes the whole process run on the named instruction set.
func Use(name string) error {
	set := slices.Index(Supported(), name)
	if set < 0 {
		return fmt.Errorf("this processor has no %q kernels; it can run %s", name, strings.Join(Supported(), ", "))
	}
	active.Store(int32(set))
	return nil
}

// Vectorized reports whether vector kernels are in use. Only they scan a packed
// block as fast as a dense one.
func Vectorized() bool { return active.Load() != portable }
