package resp

import (
	"math"

	"github.com/throngdb/throng/engine/keys"
)

// timeForm is how a command spells an expiry.
type timeForm struct {
	unit     int64 // in milliseconds
	relative bool
}

var (
	inSeconds      = timeForm{1000, true}
	inMilliseconds = timeForm{1, true}
	atSecond       = timeForm{1000, false}
	atMillisecond  = timeForm{1, false}
)

func (f timeForm) origin(c *conn) int64 {
	if f.relative {
		return c.tx.Now()
	}
	return 0
}

// read returns a time in Unix milliseconds.
func (f timeForm) read(c *conn, arg []byte, command string, least int64) int64 {
	n := integer(arg)
	if n < least || n < math.MinInt64/f.unit || n > (math.MaxInt64-f.origin(c))/f.unit {
		failf("ERR invalid expire time in '%s' command", command)
	}
	return f.origin(c) + n*f.unit
}

func (f timeForm) positive(c *conn, arg []byte, command string) int64 {
	return f.read(c, arg, command, 1)
}

func (c *conn) expireAt(k *keys.Key, at int64) {
	if at <= c.tx.Now() {
		k.Delete()
	} else {
		k.Expire(at)
	}
}

func expire(name string, form timeForm) func(*conn, [][]byte) {
	return func(c *conn, args [][]byte) {
		only := map[string]bool{}
		for _, arg := range args[2:] {
			option := word(arg)
			if only[option] = true; option != "nx" && option != "xx" && option != "gt" && option != "lt" {
				failf("ERR Unsupported option %.128s", arg)
			}
		}
		if only["nx"] && len(only) > 1 {
			fail("ERR NX and XX, GT or LT options at the same time are not compatible")
		}
		if only["gt"] && only["lt"] {
			fail("ERR GT and LT options at the same time are not compatible")
		}
		at, k := form.read(c, args[1], name, math.MinInt64), c.tx.Key(args[0])
		old, never := k.Expiry(), k.Expiry() == 0
		barred := !k.Exists() || only["nx"] && !never || only["xx"] && never ||
			only["gt"] && (never || at <= old) || only["lt"] && !never && at >= old
		if c.out.Flag(!barred); !barred {
			c.expireAt(k, at)
		}
	}
}

func persist(c *conn, args [][]byte) {
	k := c.tx.Key(args[0])
	if c.out.Flag(k.Expiry() != 0); k.Expiry() != 0 {
		k.Expire(0)
	}
}

func ttl(form timeForm) func(*conn, [][]byte) {
	return func(c *conn, args [][]byte) {
		switch k := c.tx.Key(args[0]); {
		case !k.Exists():
			c.out.Int(-2)
		case k.Expiry() == 0:
			c.out.Int(-1)
		default:
			c.out.Int(int64(uint64(k.Expiry()-form.origin(c)+form.unit/2) / uint64(form.unit)))
		}
	}
}
