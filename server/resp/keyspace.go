package resp

import (
	"bytes"
	"math"
	"strconv"

	"github.com/throngdb/throng/engine/keys"
	"github.com/throngdb/throng/server/resp/frame"
)

var typeNames = [...]string{keys.None: "none", keys.String: "string", keys.Places: "zset"}

func del(c *conn, names [][]byte) {
	var n int64
	for _, name := range names {
		if k := c.tx.Key(name); k.Exists() {
			k.Delete()
			n++
		}
	}
	c.out.Int(n)
}

func exists(c *conn, names [][]byte) {
	var n int64
	for _, name := range names {
		if c.tx.Key(name).Exists() {
			n++
		}
	}
	c.out.Int(n)
}

func typeOf(c *conn, args [][]byte) { c.out.Status(typeNames[c.tx.Key(args[0]).Kind()]) }

func rename(when condition) func(*conn, [][]byte) {
	return func(c *conn, args [][]byte) {
		from, to := c.tx.Key(args[0]), c.tx.Key(args[1])
		switch {
		case !from.Exists():
			fail("ERR no such key")
		case when == ifAllNew && to.Exists():
			c.out.Int(0)
			return
		case from.HoldsTextIDs() && !to.TakesUsers():
			failf("ERR the tag '%s' holds IDs that are not integers below 2^32, so it can only be renamed to a tag", args[0])
		case !bytes.Equal(args[0], args[1]):
			from.MoveTo(to)
		}
		when.replyDone(c)
	}
}

// maxPatternBytes bounds the time to match one key.
const maxPatternBytes = 4 << 10

// matching scans for the keys that the caller may use and that fit a pattern
// and, unless it is empty, a type.
func (c *conn) matching(cursor uint64, count int, pattern, kind string) (names []string, next uint64) {
	if len(pattern) > maxPatternBytes {
		failf("ERR a pattern may have at most %d bytes", maxPatternBytes)
	}
	next = c.tx.Scan(cursor, count, func(name []byte, k keys.Kind) {
		if (kind == "" || kind == typeNames[k]) && keys.Match(pattern, name) && c.mayUse(name) {
			names = append(names, string(name))
		}
	})
	return names, next
}

func listKeys(c *conn, args [][]byte) {
	names, _ := c.matching(0, math.MaxInt, string(args[0]), "")
	c.out.Texts(names...)
}

func scan(c *conn, args [][]byte) {
	cursor, err := strconv.ParseUint(string(args[0]), 10, 64)
	if err != nil {
		fail("ERR invalid cursor")
	}
	count, pattern, kind := int64(10), "*", ""
	for args = args[1:]; len(args) > 0; args = args[2:] {
		switch option := word(args[0]); {
		case len(args) == 1:
			fail(badSyntax)
		case option == "match":
			pattern = string(args[1])
		case option == "type":
			kind = word(args[1])
		case option != "count" || integer(args[1]) < 1:
			fail(badSyntax)
		default:
			count = integer(args[1])
		}
	}
	names, next := c.matching(cursor, int(count), pattern, kind)
	c.out.Array(2)
	c.out.Text(strconv.FormatUint(next, 10))
	c.out.Texts(names...)
}

func dbSize(c *conn, _ [][]byte) { c.out.Int(int64(c.countKeys())) }

// countKeys counts those that the caller may use. For one who is kept to some,
// that means reading every name.
func (c *conn) countKeys() (n int) {
	if c.rules.allKeys && !c.principal.Scope.HidesNames() {
		return c.tx.Len()
	}
	c.tx.Scan(0, math.MaxInt, func(name []byte, _ keys.Kind) {
		if c.mayUse(name) {
			n++
		}
	})
	return n
}

// isFlushMode reports whether args are nothing, SYNC or ASYNC.
func isFlushMode(args [][]byte) bool {
	return len(args) == 0 || len(args) == 1 && (word(args[0]) == "sync" || word(args[0]) == "async")
}

func flush(c *conn, args [][]byte) {
	if !isFlushMode(args) {
		fail(badSyntax)
	}
	if err := c.tx.Flush(); err != nil {
		failf("ERR %v", err)
	}
	c.out.OK()
}

func memoryUsage(c *conn, args [][]byte) {
	for options := args[2:]; len(options) > 0; options = options[2:] {
		if len(options) == 1 || word(options[0]) != "samples" || integer(options[1]) < 0 {
			fail(badSyntax)
		}
	}
	if k := c.tx.Key(args[1]); k.Exists() {
		c.out.Int(int64(k.Size()))
	} else {
		c.out.Null()
	}
}

// objectEncoding gives the name that Redis has for a fresh key with the same value.
func objectEncoding(c *conn, args [][]byte) {
	switch k := c.tx.Key(args[1]); {
	case !k.Exists():
		c.out.Null()
	case k.Kind() == keys.Places && k.Members() <= 128:
		c.out.Text("listpack")
	case k.Kind() == keys.Places:
		c.out.Text("skiplist")
	case k.TakesUsers() || k.Len() > 44:
		c.out.Text("raw")
	default:
		if _, ok := frame.Int(digits(k)); ok {
			c.out.Text("int")
		} else {
			c.out.Text("embstr")
		}
	}
}
