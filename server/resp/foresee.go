package resp

import (
	"bytes"

	"github.com/throngdb/throng/engine/keys"
	"github.com/throngdb/throng/server/resp/frame"
)

// A pipeline tells what will be read, so its cache misses can overlap. That does
// not pay for fewer requests than this.
const fewForeseen = 4

// foreseen is how many of a stretch's requests have been looked at ahead.
type foreseen struct{ keys, bits int }

// ahead returns up to n requests from the running one on, if those before are all
// that were foreseen.
func (c *conn) ahead(foreseen, n int) []request {
	if rest := c.stretch[c.ran:]; c.ran >= foreseen && len(rest) >= fewForeseen {
		return rest[:min(n, len(rest))]
	}
	return nil
}

// foreseeKeys tells the Tx the first key of each of the next requests.
func (c *conn) foreseeKeys() {
	requests := c.ahead(c.foreseen.keys, keys.MaxExpectedKeys)
	if requests == nil || c.tx == nil {
		return
	}
	names := make([][]byte, 0, keys.MaxExpectedKeys)
	for _, r := range requests {
		if at := r.keys.first; at > 0 && at < len(r.args) && (len(names) == 0 || !bytes.Equal(r.args[at], names[len(names)-1])) {
			names = append(names, r.args[at])
		}
	}
	if c.foreseen.keys = c.ran + len(requests); len(names) >= fewForeseen {
		c.tx.Expect(names)
	}
}

// bitsKey returns the key of a GETBIT or SETBIT, and tells it the offsets of those that follow at once.
func (c *conn) bitsKey(name []byte) *keys.Key {
	k, requests := c.key(name, keys.String), c.ahead(c.foreseen.bits, keys.MaxExpectedBits)
	if requests == nil {
		return k
	}
	offsets := make([]uint64, 0, keys.MaxExpectedBits)
	for _, r := range requests {
		if r.command != requests[0].command || len(r.args) < 3 || !bytes.Equal(r.args[1], name) {
			break
		}
		offset, _ := frame.Int(r.args[2])
		offsets = append(offsets, uint64(uint32(offset)))
	}
	if c.foreseen.bits = c.ran + len(offsets); len(offsets) > 1 {
		k.Expect(offsets)
	}
	return k
}
