package resp

import (
	"strings"

	"github.com/throngdb/throng/engine/keys"
	"github.com/throngdb/throng/server/resp/frame"
)

const badOffset = "ERR bit offset is not an integer or out of range"

// bitOffset reads an offset that is counted in units of some bits.
func bitOffset(arg []byte, unit uint64) uint64 {
	n, ok := frame.Int(arg)
	if !ok || uint64(n) >= keys.MaxBytes*8 || uint64(n)*unit >= keys.MaxBytes*8 {
		fail(badOffset)
	}
	return uint64(n) * unit
}

func getBit(c *conn, args [][]byte) {
	offset := bitOffset(args[1], 1)
	c.out.Flag(c.bitsKey(args[0]).Bit(offset))
}

func setBit(c *conn, args [][]byte) {
	offset, set := bitOffset(args[1], 1), bitValue(args[2])
	c.out.Flag(c.bitsKey(args[0]).SetBit(offset, set))
}

func bitValue(arg []byte) bool {
	if len(arg) != 1 || arg[0]|1 != '1' {
		fail("ERR bit is not an integer or out of range")
	}
	return arg[0] == '1'
}

// unitBits reads BYTE or BIT.
func unitBits(arg []byte) int64 {
	if word(arg) == "bit" {
		return 1
	}
	if word(arg) != "byte" {
		fail(badSyntax)
	}
	return 8
}

func bitSpan(k *keys.Key, from, to, unit int64) (first, end uint64) {
	first, end = span(from, to, int64(k.Len())*8/unit)
	return first * uint64(unit), end * uint64(unit)
}

func bitCount(c *conn, args [][]byte) {
	if len(args) == 1 {
		c.out.Int(int64(c.key(args[0], keys.String).Count()))
		return
	}
	if len(args) == 2 || len(args) > 4 {
		fail(badSyntax)
	}
	from, to, unit := integer(args[1]), integer(args[2]), int64(8)
	if len(args) == 4 {
		unit = unitBits(args[3])
	}
	if k := c.bytesKey(args[0]); to < from && from < 0 {
		c.out.Int(0)
	} else {
		c.out.Int(int64(k.CountRange(bitSpan(k, from, to, unit))))
	}
}

func bitPos(c *conn, args [][]byte) {
	bit, from, to, unit := integer(args[1]), int64(0), int64(-1), int64(8)
	if bit != 0 && bit != 1 {
		fail("ERR The bit argument must be 1 or 0.")
	}
	if len(args) > 5 {
		fail(badSyntax)
	}
	if len(args) > 2 {
		from = integer(args[2])
	}
	if len(args) > 4 {
		unit = unitBits(args[4])
	}
	hasEnd := len(args) > 3
	if hasEnd {
		to = integer(args[3])
	}
	k := c.bytesKey(args[0])
	first, end := bitSpan(k, from, to, unit)
	if !k.Exists() {
		c.out.Int(-bit)
	} else if found := k.Find(bit == 1, first, end); first < end && (found < end || bit == 0 && !hasEnd) {
		c.out.Int(int64(found)) // zeros go on past the end of a string
	} else {
		c.out.Int(-1)
	}
}

var bitOps = map[string]keys.Op{
	"and": keys.And, "or": keys.Or, "xor": keys.Xor, "not": keys.Not,
	"diff": keys.Diff, "diff1": keys.Diff1, "andor": keys.AndOr, "one": keys.One,
}

// bitOperator reads the operator of a BITOP, which must suit its sources.
func bitOperator(args [][]byte) keys.Op {
	op, ok := bitOps[word(args[0])]
	switch names := args[2:]; {
	case !ok:
		fail(badSyntax)
	case op == keys.Not && len(names) > 1:
		fail("ERR BITOP NOT must be called with a single source key.")
	case len(names) == 1 && (op == keys.Diff || op == keys.Diff1 || op == keys.AndOr):
		failf("ERR BITOP %s must be called with at least two source keys.", strings.ToUpper(word(args[0])))
	}
	return op
}

func bitOp(c *conn, args [][]byte) {
	op := bitOperator(args)
	var sources []*keys.Key
	for _, name := range args[2:] {
		sources = append(sources, c.bytesKey(name))
	}
	result := c.tx.Key(args[1])
	result.Combine(op, sources)
	c.out.Int(int64(result.Len()))
}
