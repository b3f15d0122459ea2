package resp

import (
	"bytes"
	"math/bits"

	"github.com/throngdb/throng/engine/keys"
	"github.com/throngdb/throng/server/resp/frame"
)

// field is one operation of BITFIELD on an integer, whose top bit comes first.
type field struct {
	verb, overflow string
	signed         bool
	width, offset  uint64
	operand        int64
}

func bitField(m mode) func(*conn, [][]byte) {
	return func(c *conn, args [][]byte) {
		fields := parseFields(args[1:])
		var end uint64
		for _, f := range fields {
			if f.verb != "get" {
				end = max(end, f.offset+f.width)
			}
		}
		if end > 0 && m == reads {
			fail("ERR BITFIELD_RO only supports the GET subcommand")
		}
		k := c.bytesKey(args[0])
		if end > keys.MaxBytes*8 {
			fail(badOffset)
		} else if end > k.Len()*8 {
			k.SetBit(end-1, false) // even a write that overflows lengthens the string
		}
		c.out.Array(len(fields))
		for _, f := range fields {
			if result, ok := f.apply(k); ok {
				c.out.Int(result)
			} else {
				c.out.Null()
			}
		}
	}
}

func parseFields(args [][]byte) (fields []field) {
	for overflow := "wrap"; len(args) > 0; {
		verb := word(args[0])
		length := map[string]int{"overflow": 2, "get": 3, "set": 4, "incrby": 4}[verb]
		if length == 0 || len(args) < length {
			fail(badSyntax)
		}
		if verb != "overflow" {
			fields = append(fields, parseField(verb, overflow, args[1:length]))
		} else if overflow = word(args[1]); overflow != "wrap" && overflow != "sat" && overflow != "fail" {
			fail("ERR Invalid OVERFLOW type specified")
		}
		args = args[length:]
	}
	return fields
}

func parseField(verb, overflow string, args [][]byte) field {
	digits, signed := bytes.CutPrefix(args[0], []byte("i"))
	widest, typed := int64(64), signed
	if !signed {
		digits, typed = bytes.CutPrefix(args[0], []byte("u"))
		widest = 63
	}
	width, ok := frame.Int(digits)
	if !typed || !ok || width < 1 || width > widest {
		fail("ERR Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is.")
	}
	f := field{verb: verb, overflow: overflow, signed: signed, width: uint64(width)}
	if index, ok := bytes.CutPrefix(args[1], []byte("#")); ok {
		f.offset = bitOffset(index, f.width)
	} else {
		f.offset = bitOffset(args[1], 1)
	}
	if len(args) > 2 {
		f.operand = integer(args[2])
	}
	return f
}

func (f field) apply(k *keys.Key) (result int64, ok bool) {
	var stored int64
	for i := range f.width {
		if stored <<= 1; f.offset+i < keys.MaxBytes*8 && k.Bit(f.offset+i) {
			stored |= 1
		}
	}
	old := f.wrap(stored)
	if f.verb == "get" {
		return old, true
	}
	next, ok := f.next(old)
	for i := uint64(0); ok && i < f.width; i++ {
		if shift := f.width - 1 - i; (next^old)>>shift&1 == 1 {
			k.SetBit(f.offset+i, next>>shift&1 == 1)
		}
	}
	if f.verb == "set" {
		return old, ok
	}
	return next, ok
}

// wrap returns the number that the low bits of n stand for.
func (f field) wrap(n int64) int64 {
	if n <<= 64 - f.width; f.signed {
		return n >> (64 - f.width)
	}
	return int64(uint64(n) >> (64 - f.width))
}

// next returns the value to write, if there is one.
func (f field) next(old int64) (_ int64, ok bool) {
	lowest, highest := int64(0), int64(1)<<f.width-1
	if f.signed {
		lowest = -1 << (f.width - 1)
		highest = ^lowest
	}
	// The sum has 128 bits. SET takes a negative number as a huge one if unsigned.
	low, high := uint64(f.operand), f.operand>>63
	if f.verb == "incrby" {
		var carry uint64
		low, carry = bits.Add64(low, uint64(old), 0)
		high += old>>63 + int64(carry)
	} else if !f.signed {
		high = 0
	}
	switch n := int64(low); {
	case high == n>>63 && lowest <= n && n <= highest || f.overflow == "wrap":
		return f.wrap(n), true
	case high < 0 && (f.verb == "incrby" || highest-n >= 0): // Redis overshoots where this overflows
		return lowest, f.overflow == "sat"
	}
	return highest, f.overflow == "sat"
}
