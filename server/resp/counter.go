package resp

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/throngdb/throng/engine/keys"
)

const maxNumberBytes = 5 << 10

// digits returns a counter's text, or nothing if it is too long to be one.
func digits(k *keys.Key) []byte {
	if !k.Exists() {
		return []byte("0")
	}
	if k.Len() > maxNumberBytes {
		return nil
	}
	return k.AppendBytes(nil, 0, k.Len())
}

func increase(sign int64) func(*conn, [][]byte) {
	return func(c *conn, args [][]byte) {
		step := sign
		if len(args) > 1 {
			if step *= integer(args[1]); sign < 0 && step == math.MinInt64 {
				fail("ERR decrement would overflow")
			}
		}
		k := c.bytesKey(args[0])
		old := integer(digits(k))
		sum := old + step
		if (sum > old) != (step > 0) {
			fail("ERR increment or decrement would overflow")
		}
		k.Set(strconv.AppendInt(nil, sum, 10), k.Expiry(), keys.Opaque)
		c.out.Int(sum)
	}
}

// extended reads a number with the 64 binary digits that Redis computes with on x86.
func extended(text []byte) *big.Float {
	if len(text) > maxNumberBytes {
		fail(notFloat)
	}
	rough := float(text, notFloat)
	exact := new(big.Float).SetPrec(64).SetFloat64(rough)
	if rough != 0 && !exact.IsInf() {
		if _, ok := exact.SetString(string(text)); !ok {
			fail(notFloat)
		}
	}
	return exact
}

func increaseByFloat(c *conn, args [][]byte) {
	k := c.bytesKey(args[0])
	old, step := extended(digits(k)), extended(args[1])
	if old.IsInf() || step.IsInf() {
		fail("ERR increment would produce NaN or Infinity")
	}
	text := strings.TrimSuffix(strings.TrimRight(old.Add(old, step).Text('f', 17), "0"), ".")
	if text == "-0" {
		text = "0"
	}
	k.Set([]byte(text), k.Expiry(), keys.Opaque)
	c.out.Text(text)
}
