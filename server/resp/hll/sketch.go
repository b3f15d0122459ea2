// Package hll is HyperLogLog in Redis's byte format, with its hash and its
// estimator, so that a key copied from Redis goes on giving the same figures.
//
// A sketch is a 16-byte header and 16,384 registers. Dense registers take six
// bits each, lowest bit first. Sparse ones are runs:
//
//	00llllll           l+1 zeros
//	01llllll llllllll  l+1 zeros
//	1vvvvvll           l+1 registers of the value v+1
package hll

import (
	"encoding/binary"
	"errors"
	"iter"
	"slices"
)

const (
	indexBits = 14
	registers = 1 << indexBits

	magic       = "HYLL"
	headerBytes = 16
	formAt      = 4
	sparseForm  = 1
	// The header ends in a count, whose top bit says that it is out of date.
	countAt   = 8
	staleAt   = 15
	staleFlag = 0x80

	// MaxBytes is more than any sketch takes.
	MaxBytes   = headerBytes + 2*registers
	denseBytes = headerBytes + registers*6/8

	maxSparseBytes = 3000
	maxSparseValue = 32
)

// The ways in which bytes are not a sketch.
var (
	ErrForeign = errors.New("not a HyperLogLog")
	ErrCorrupt = errors.New("a corrupt HyperLogLog")
)

// Sketch estimates how many distinct elements were added to it.
type Sketch struct {
	data   []byte     // the header, and the registers if they are dense
	sparse []register // otherwise those that are not zero, in order
}

type register struct {
	index uint16
	value uint8
}

// New returns an empty sketch.
func New() *Sketch {
	s := &Sketch{data: make([]byte, headerBytes)}
	copy(s.data, magic)
	s.data[formAt], s.data[staleAt] = sparseForm, staleFlag
	return s
}

// Parse reads a sketch, which takes over data.
func Parse(data []byte) (*Sketch, error) {
	if len(data) < headerBytes || string(data[:len(magic)]) != magic || data[formAt] > sparseForm {
		return nil, ErrForeign
	}
	s := &Sketch{data: data}
	if s.IsDense() {
		if len(data) != denseBytes {
			return nil, ErrForeign
		}
		return s, nil
	}
	index := 0
	for runs := data[headerBytes:]; len(runs) > 0 && index <= registers; runs = runs[1:] {
		switch b := runs[0]; {
		case b >= 0x80:
			for range b&3 + 1 {
				s.sparse = append(s.sparse, register{uint16(index), b>>2&31 + 1})
				index++
			}
		case b < 0x40:
			index += int(b) + 1
		case len(runs) == 1:
			return nil, ErrCorrupt
		default:
			index += int(binary.BigEndian.Uint16(runs)&0x3fff) + 1
			runs = runs[1:]
		}
	}
	if s.data = data[:headerBytes]; index != registers {
		return nil, ErrCorrupt
	}
	return s, nil
}

// IsDense reports whether the sketch has its largest form, which keeps its length.
func (s *Sketch) IsDense() bool { return s.data[formAt] != sparseForm }

// Bytes returns the sketch as Parse reads it.
func (s *Sketch) Bytes() []byte {
	if s.IsDense() {
		return s.data
	}
	data, next := slices.Clone(s.data), 0
	for _, r := range s.sparse {
		data = appendZeros(data, int(r.index)-next)
		single := 0x80 | (r.value-1)<<2
		if last := &data[len(data)-1]; next > 0 && int(r.index) == next && *last&^3 == single && *last&3 < 3 {
			*last++
		} else {
			data = append(data, single)
		}
		next = int(r.index) + 1
	}
	if data = appendZeros(data, registers-next); len(data) <= maxSparseBytes {
		return data
	}
	s.makeDense()
	return s.data
}

func appendZeros(data []byte, n int) []byte {
	switch {
	case n > 64:
		return binary.BigEndian.AppendUint16(data, 0x4000|uint16(n-1))
	case n > 0:
		return append(data, byte(n-1))
	}
	return data
}

func (s *Sketch) makeDense() {
	if s.IsDense() {
		return
	}
	sparse := s.sparse
	s.data, s.sparse = append(s.data, make([]byte, denseBytes-headerBytes)...), nil
	s.data[formAt] = 0
	for _, r := range sparse {
		s.raise(r)
	}
}

// place returns the bytes that hold a dense register, and its first bit in them.
// The last register lies within one byte, so it is read from the byte before.
func (s *Sketch) place(index uint16) (pair []byte, shift int) {
	bit := int(index) * 6
	at := min(bit/8, denseBytes-headerBytes-2)
	return s.data[headerBytes+at:], bit - at*8
}

// raise lifts a register to a value, and reports whether it was lower.
func (s *Sketch) raise(r register) bool {
	if r.value > maxSparseValue || len(s.sparse) > maxSparseBytes {
		s.makeDense()
	}
	if s.IsDense() {
		pair, shift := s.place(r.index)
		both := binary.LittleEndian.Uint16(pair)
		if uint8(both>>shift&63) >= r.value {
			return false
		}
		binary.LittleEndian.PutUint16(pair, both&^(63<<shift)|uint16(r.value)<<shift)
	} else if at, found := slices.BinarySearchFunc(s.sparse, r, func(a, b register) int { return int(a.index) - int(b.index) }); !found {
		s.sparse = slices.Insert(s.sparse, at, r)
	} else if s.sparse[at].value < r.value {
		s.sparse[at] = r
	} else {
		return false
	}
	s.data[staleAt] |= staleFlag
	return true
}

// used yields the registers that are not zero.
func (s *Sketch) used() iter.Seq[register] {
	if !s.IsDense() {
		return slices.Values(s.sparse)
	}
	return func(yield func(register) bool) {
		for index := range uint16(registers) {
			pair, shift := s.place(index)
			if value := uint8(binary.LittleEndian.Uint16(pair) >> shift & 63); value > 0 && !yield(register{index, value}) {
				return
			}
		}
	}
}

// Merge adds all that was added to another sketch.
func (s *Sketch) Merge(other *Sketch) {
	if s.data[staleAt] |= staleFlag; other.IsDense() {
		s.makeDense()
	}
	for r := range other.used() {
		s.raise(r)
	}
}
