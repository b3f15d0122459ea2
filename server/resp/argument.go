package resp

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/throngdb/throng/engine/keys"
	"github.com/throngdb/throng/server/resp/frame"
)

// Errors that several commands give, in Redis's words.
const (
	badSyntax  = "ERR syntax error"
	notInteger = "ERR value is not an integer or out of range"
	notFloat   = "ERR value is not a valid float"
	wrongType  = "WRONGTYPE Operation against a key holding the wrong kind of value"
)

// word returns an option in lower case.
func word(arg []byte) string { return strings.ToLower(string(arg[:min(len(arg), 64)])) }

func integer(arg []byte) int64 {
	n, ok := frame.Int(arg)
	if !ok {
		fail(notInteger)
	}
	return n
}

func float(arg []byte, otherwise string) float64 {
	f, err := strconv.ParseFloat(string(arg), 64)
	if err != nil || math.IsNaN(f) || bytes.ContainsRune(arg, '_') {
		fail(otherwise)
	}
	return f
}

// key returns a key that is of a kind, or does not exist.
func (c *conn) key(name []byte, kind keys.Kind) *keys.Key {
	k := c.tx.Key(name)
	if k.Exists() && k.Kind() != kind {
		fail(wrongType)
	}
	return k
}

// bytesKey returns a string whose bytes can be read and written.
func (c *conn) bytesKey(name []byte) *keys.Key {
	k := c.key(name, keys.String)
	if k.HoldsTextIDs() {
		failf("ERR the tag '%s' holds IDs that are not integers below 2^32, so it has no bytes; use SEG.COUNT or SEG.IDS", name)
	}
	return k
}

// span turns inclusive indexes, which count from the end if negative, into a
// range within a length. It is empty if first is not below end.
func span(from, to, length int64) (first, end uint64) {
	if from < 0 {
		from = max(0, from+length)
	}
	if to < 0 {
		to = max(0, to+length)
	}
	return uint64(min(from, length)), uint64(min(to, length-1) + 1)
}
