package sliced

import (
	"sync"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
)

// Users is some users of one block, in two forms.
type Users struct {
	Key     uint32
	Offsets []uint16 // ascending
	Dense   *kernel.Dense
}

const (
	// Up to this many users, probing a digit beats expanding it.
	fewUsers = 24
	// Up to this many, picking their bits beats transposing whole blocks.
	sparseUsers = 1024
)

type scratch struct {
	users  kernel.Dense
	digits [kernel.ByteDigits]kernel.Dense
	bytes  []byte
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Read sets values[i] to the number at the i-th of a block's sorted offsets.
func (f Field) Read(key uint32, offsets []uint16, values []uint64) {
	f.ReadUsers(Users{Key: key, Offsets: offsets}, values)
}

// ReadUsers is Read for users whose dense form may be at hand.
func (f Field) ReadUsers(u Users, values []uint64) {
	values = values[:len(u.Offsets)]
	if clear(values); len(f) == 0 || len(values) == 0 {
		return
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	if u.Dense == nil && len(u.Offsets) > sparseUsers {
		u.Dense = &s.users
		clear(u.Dense[:])
		u.Dense.Scatter(u.Offsets)
	}
	for low := 0; low < len(f); low += kernel.ByteDigits {
		s.bytes = f[low:].lowBytes(s, u, s.bytes)
		kernel.AddBytes(values, s.bytes, low)
	}
}

// LowBytes returns the lowest byte of each user's number. It reuses dst.
func (f Field) LowBytes(u Users, dst []byte) []byte {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	return f.lowBytes(s, u, dst)
}

func (f Field) lowBytes(s *scratch, u Users, dst []byte) []byte {
	var all [kernel.ByteDigits]bitmap.Block
	blocks := all[:min(len(f), len(all))]
	for d := range blocks {
		f[d].Block(u.Key, &blocks[d])
		blocks[d].Prefetch(u.Offsets[:min(len(u.Offsets), fewUsers)])
	}
	if len(u.Offsets) <= fewUsers {
		var bytes, hits [fewUsers]byte
		for d := range blocks {
			blocks[d].Probe(u.Offsets, hits[:])
			for i, hit := range hits {
				bytes[i] |= hit << d
			}
		}
		return append(dst[:0], bytes[:len(u.Offsets)]...)
	}
	var digits [kernel.ByteDigits]*kernel.Dense
	for d := range blocks {
		if digits[d] = blocks[d].AsDense(); blocks[d].Count() == 0 {
			digits[d] = kernel.Blank
		} else if digits[d] == nil {
			digits[d] = &s.digits[d]
			blocks[d].CopyTo(digits[d])
		}
	}
	if len(u.Offsets) <= sparseUsers {
		return kernel.Pick(dst, u.Offsets, digits[:len(blocks)])
	}
	return kernel.Transpose(dst, u.Dense, len(u.Offsets), digits[:len(blocks)])
}
