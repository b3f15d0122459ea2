package resp

import (
	"cmp"
	"context"
	"errors"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/grammar"
	"github.com/throngdb/throng/server/auth"
)

// query runs work on an expression within the caller's names and the server's bounds.
func (c *conn) query(work func(context.Context) error) {
	if !c.rules.allKeys && (c.principal.Token != "" || len(c.principal.Names) == 0) {
		fail("NOPERM No permissions to access a key") // no scope matches its key rules
	}
	ticket := c.server.queue.Start(auth.With(c.server.queries, c.principal), c.server.options.QueryTime)
	err := c.server.db.Sync(ticket)
	if err == nil {
		err = work(ticket)
	}
	err = ticket.Close(err)
	if mistake, ok := errors.AsType[*grammar.Error](err); ok {
		failf("ERR line %d, column %d: %s", mistake.Line, mistake.Column, mistake.Message)
	} else if err != nil {
		failf("ERR %v", err)
	}
}

func segCount(c *conn, args [][]byte) {
	c.query(func(ctx context.Context) error {
		segment, err := c.server.db.View(ctx).Segment(engine.Query{Expression: string(args[0])})
		if err != nil {
			return err
		}
		n, err := segment.Count(ctx)
		c.out.Int(int64(n))
		return err
	})
}

// segIDs answers as SCAN does: with the next cursor, which is 0 at the end, and a page.
func segIDs(c *conn, args [][]byte) {
	token, size := string(args[1]), integer(args[2])
	if size < 1 {
		fail("ERR COUNT must be > 0")
	}
	if token == "0" {
		token = ""
	}
	c.query(func(ctx context.Context) error {
		page, err := c.server.db.Page(ctx, engine.Query{Expression: string(args[0])}, int(size), token)
		c.out.Array(2)
		c.out.Text(cmp.Or(page.NextToken, "0"))
		c.out.Texts(page.IDs...)
		return err
	})
}
