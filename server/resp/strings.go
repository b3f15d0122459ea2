package resp

import (
	"github.com/throngdb/throng/engine/keys"
)

// maxReplyBytes bounds what one command or transaction reads, since that is all
// held until it ends.
const maxReplyBytes = 1 << 30

func (c *conn) replyRange(k *keys.Key, first, end uint64) {
	end = max(first, end)
	if uint64(len(c.out.Bytes))+end-first > maxReplyBytes {
		fail("ERR the reply would be larger than 1 GiB")
	}
	c.out.Filled(end-first, func(dst []byte) []byte { return k.AppendBytes(dst, first, end) })
}

// replyValue gives a string, and returns its key.
func (c *conn) replyValue(name []byte) *keys.Key {
	k := c.bytesKey(name)
	if k.Exists() {
		c.replyRange(k, 0, k.Len())
	} else {
		c.out.Null()
	}
	return k
}

func get(c *conn, args [][]byte) { c.replyValue(args[0]) }

func getMany(c *conn, names [][]byte) {
	c.out.Array(len(names))
	for _, name := range names {
		if c.tx.Key(name).Kind() == keys.String {
			c.replyValue(name)
		} else {
			c.out.Null()
		}
	}
}

func getDel(c *conn, args [][]byte) {
	if k := c.replyValue(args[0]); k.Exists() {
		k.Delete()
	}
}

func getSet(c *conn, args [][]byte) { c.replyValue(args[0]).Set(args[1], 0, keys.Bitwise) }

func strLen(c *conn, args [][]byte) { c.out.Int(int64(c.bytesKey(args[0]).Len())) }

func getRange(c *conn, args [][]byte) {
	from, to := integer(args[1]), integer(args[2])
	k := c.bytesKey(args[0])
	first, end := span(from, to, int64(k.Len()))
	if to < from && from < 0 {
		end = 0
	}
	c.replyRange(k, first, end)
}

// write puts data at an offset of a string, and replies with its length.
func (c *conn) write(k *keys.Key, offset uint64, data []byte) {
	if offset+uint64(len(data)) > keys.MaxBytes {
		fail("ERR string exceeds maximum allowed size (proto-max-bulk-len)")
	}
	k.Write(offset, data, keys.Bitwise)
	c.out.Int(int64(k.Len()))
}

func appendTo(c *conn, args [][]byte) {
	k := c.bytesKey(args[0])
	c.write(k, k.Len(), args[1])
}

func setRange(c *conn, args [][]byte) {
	offset := integer(args[1])
	if offset < 0 {
		fail("ERR offset is out of range")
	}
	if len(args[2]) == 0 {
		strLen(c, args)
	} else {
		c.write(c.bytesKey(args[0]), uint64(offset), args[2])
	}
}
