package resp

import (
	"fmt"

	"github.com/throngdb/throng/engine/keys"
)

// mode is what a command does to keys. A stretch has the highest of its commands'.
type mode uint8

const (
	keyless mode = iota
	reads
	shrinks // changes keys without adding data, which a full disk allows
	writes
)

// run answers requests in order.
func (c *conn) run(batch []request) {
	longest := len(batch)
	for len(batch) > 0 && !c.closing {
		start := len(c.out.Bytes)
		m := c.plan(batch[:min(longest, len(batch))])
		c.ran, c.mark = -1, start
		switch err := c.enter(m); {
		case err == nil:
		case m == reads:
			c.out.Bytes, c.ran = c.out.Bytes[:c.mark], c.ran+1
			c.out.Error("ERR " + err.Error())
		case c.ran >= 0:
			c.void(start, err)
		case len(c.stretch) > 1: // It was refused as a whole, but parts may go on.
			c.ran, longest = 0, 1
		default:
			c.ran = 1
			c.endTransaction()
			c.out.Error("ERR " + err.Error())
		}
		batch, c.tx, c.stretch, c.spelling = batch[c.ran:], nil, nil, nil
		if len(c.out.Bytes) >= stretchBytes {
			c.flush()
		}
	}
}

// void takes back the replies to writes that ran but were not committed. The
// connection's state may be wrong too, so it ends.
func (c *conn) void(start int, cause error) {
	c.out.Bytes, c.closing = c.out.Bytes[:start], true
	c.out.Error("ERR " + cause.Error())
}

// plan chooses the next stretch. One that writes goes on to the last write that
// it can reach, and takes the reads between along.
func (c *conn) plan(batch []request) mode {
	first := c.modeOf(batch[0])
	if c.stretch = batch[:1]; first == keyless || batch[0].is(slow) {
		return first
	}
	m := first
	for i := 1; i < len(batch) && !batch[i].is(slow); i++ {
		switch next := batch[i].mode; {
		case first == reads && next != reads:
			return m
		case first == reads || next > reads:
			c.stretch, m = batch[:i+1], max(m, next)
		}
	}
	return m
}

func (c *conn) modeOf(r request) mode {
	switch {
	case c.principal == nil:
		return keyless
	case c.multi != nil && !r.is(immediate):
		return keyless // it is only queued
	case c.multi != nil && r.name == "exec" && c.watch.Len() == 0:
		return max(reads, c.multi.mode)
	case c.multi != nil && r.name == "exec":
		return max(shrinks, c.multi.mode)
	case r.is(unwatches) && c.watch.Len() == 0:
		return keyless
	}
	return r.mode
}

func (c *conn) enter(m mode) error {
	if replica := c.server.db.Replica(); replica != nil && m != keyless {
		c.runInCluster(replica)
		return nil
	}
	switch m {
	case reads:
		return c.server.db.ViewKeys(c.runStretch)
	case shrinks:
		return c.server.db.ShrinkKeys(c.runStretch)
	case writes:
		return c.server.db.UpdateKeys(c.runStretch)
	}
	c.runAll(nil)
	return nil
}

func (c *conn) runAll(tx *keys.Tx) {
	c.tx, c.foreseen = tx, foreseen{}
	for c.ran = 0; c.ran < len(c.stretch) && !c.closing && (c.ran == 0 || len(c.out.Bytes) < stretchBytes); c.ran++ {
		c.mark = len(c.out.Bytes)
		c.foreseeKeys()
		c.handle(c.stretch[c.ran])
	}
}

// handle runs a request, or queues it.
func (c *conn) handle(r request) {
	if r.is(alien) {
		// A web page can make a browser send lines that look like commands.
		c.server.options.Log.Warn("dropped a connection that spoke HTTP to the Redis address", "client", c.remote)
		c.closing = true
	} else if why := c.vet(r); why != "" {
		c.reject(r, why)
	} else if c.multi != nil && !r.is(immediate) {
		c.enqueue(r)
	} else {
		c.call(r)
	}
}

// refusal is a command's error reply, on its way from fail to call.
type refusal string

// fail ends a command with an error. It must come before any change.
func fail(text string) { panic(refusal(text)) }

func failf(format string, args ...any) { fail(fmt.Sprintf(format, args...)) }

func (c *conn) call(r request) {
	defer func(start int) {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			c.out.Bytes = c.out.Bytes[:start]
			c.out.Error(string(cause))
		default:
			panic(cause)
		}
	}(len(c.out.Bytes))
	c.announce(r)
	c.spelling = r.args[0]
	r.run(c, r.args[1:])
}
