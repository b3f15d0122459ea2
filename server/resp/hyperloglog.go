package resp

import (
	"bytes"
	"errors"

	"github.com/throngdb/throng/engine/keys"
	"github.com/throngdb/throng/server/resp/hll"
)

// sketch returns a key with its bytes and what they hold.
func (c *conn) sketch(name []byte) (k *keys.Key, stored []byte, s *hll.Sketch) {
	if k = c.bytesKey(name); !k.Exists() {
		return k, nil, hll.New()
	}
	stored = k.AppendBytes(nil, 0, min(k.Len(), hll.MaxBytes+1))
	s, err := hll.Parse(bytes.Clone(stored))
	if errors.Is(err, hll.ErrForeign) {
		fail("WRONGTYPE Key is not a valid HyperLogLog string value.")
	} else if err != nil {
		fail("INVALIDOBJ Corrupted HLL object detected")
	}
	return k, stored, s
}

// storeSketch writes only the bytes that differ, if those are few.
func storeSketch(k *keys.Key, stored []byte, s *hll.Sketch) {
	const few = 32
	data := s.Bytes()
	var changed []int
	for i := 0; len(data) == len(stored) && i < len(data) && len(changed) <= few; i += 64 {
		end := min(i+64, len(data))
		for j := i; j < end && !bytes.Equal(data[j:end], stored[j:end]); j++ {
			if data[j] != stored[j] {
				changed = append(changed, j)
			}
		}
	}
	if len(changed) == 0 || len(changed) > few {
		k.Set(data, k.Expiry(), keys.Opaque)
		return
	}
	for _, at := range changed {
		k.Write(uint64(at), data[at:at+1], keys.Opaque)
	}
}

func pfAdd(c *conn, args [][]byte) {
	k, stored, s := c.sketch(args[0])
	changed := !k.Exists()
	for _, element := range args[1:] {
		changed = s.Add(element) || changed
	}
	if c.out.Flag(changed); changed {
		storeSketch(k, stored, s)
	}
}

// merged is sketch for the first of the keys, with the others merged in.
func (c *conn) merged(names [][]byte) (*keys.Key, []byte, *hll.Sketch) {
	k, stored, s := c.sketch(names[0])
	for _, name := range names[1:] {
		_, _, other := c.sketch(name)
		s.Merge(other)
	}
	return k, stored, s
}

func pfCount(c *conn, names [][]byte) {
	_, _, s := c.merged(names)
	c.out.Int(s.Count())
}

func pfMerge(c *conn, names [][]byte) {
	storeSketch(c.merged(names))
	c.out.OK()
}
