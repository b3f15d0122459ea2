package resp

import (
	"bytes"
	"strings"

	"github.com/throngdb/throng/engine/keys"
)

const (
	maxQueuedBytes = 1 << 30
	maxWatched     = 100_000
)

// transaction is what a client has sent since MULTI.
type transaction struct {
	queue  []request
	mode   mode
	bytes  int
	doomed bool
}

func multi(c *conn, _ [][]byte) {
	if c.multi != nil {
		fail("ERR MULTI calls can not be nested")
	}
	c.multi = new(transaction)
	c.out.OK()
}

func (c *conn) enqueue(r request) {
	t, args := c.multi, make([][]byte, len(r.args))
	for i, arg := range r.args {
		args[i] = bytes.Clone(arg)
		t.bytes += len(arg) + 48
	}
	if t.bytes > maxQueuedBytes {
		c.reject(r, "ERR a transaction may hold at most 1 GiB")
		return
	}
	if !t.doomed {
		t.queue, t.mode = append(t.queue, request{r.command, args}), max(t.mode, r.mode)
	}
	c.out.Status("QUEUED")
}

// reject answers a request that cannot even start, which dooms its transaction.
func (c *conn) reject(r request, why string) {
	if r.name == "exec" {
		c.endTransaction()
		why = "EXECABORT Transaction discarded because of: " + strings.TrimPrefix(why, "ERR ")
	} else if c.multi != nil {
		c.multi.doomed, c.multi.queue = true, nil
	}
	c.out.Error(why)
}

func exec(c *conn, _ [][]byte) {
	t := c.multi
	if t == nil {
		fail("ERR EXEC without MULTI")
	}
	disturbed := c.endTransaction()
	if t.doomed {
		fail("EXECABORT Transaction discarded because of previous errors.")
	}
	if disturbed {
		c.out.NullArray()
		return
	}
	c.out.Array(len(t.queue))
	for _, r := range t.queue {
		if why := c.vet(r); why != "" { // rights may have changed since it was queued
			c.out.Error(why)
		} else {
			c.call(r)
		}
	}
}

func discard(c *conn, _ [][]byte) {
	if c.multi == nil {
		fail("ERR DISCARD without MULTI")
	}
	c.endTransaction()
	c.out.OK()
}

func watch(c *conn, names [][]byte) {
	if c.multi != nil {
		fail("ERR WATCH inside MULTI is not allowed")
	}
	if c.watch.Len()+len(names) > maxWatched {
		failf("ERR a connection may watch at most %d keys", maxWatched)
	}
	for _, name := range names {
		c.tx.Watch(&c.watch, name)
	}
	c.out.OK()
}

func unwatch(c *conn, _ [][]byte) {
	c.endTransaction()
	c.out.OK()
}

// endTransaction leaves MULTI and ends the watch. It reports whether a watched
// key has changed.
func (c *conn) endTransaction() (disturbed bool) {
	if c.multi = nil; c.watch.Len() == 0 {
		return false
	}
	if c.tx != nil {
		return c.tx.Unwatch(&c.watch)
	}
	// If this fails, the database takes no more writes for the watch to notice.
	_ = c.server.db.ShrinkKeys(func(tx *keys.Tx) { tx.Unwatch(&c.watch) })
	return true
}
