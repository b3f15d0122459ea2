package cluster

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

// A call is a conversation of NATS requests, each of which is answered at once or
// after a pulse. So a question and its answer can have any size, the work can
// take any time, and still a node that has gone is noticed within a second.
//
// A request is a byte of flags, a byte with the length of the call's ticket, the
// ticket and a piece of the question. A reply is a byte of flags and a piece of
// the answer.
const (
	firstPiece = 1 << iota
	lastPiece
	forgotten // in a reply: the conversation is unknown

	pulse        = 250 * time.Millisecond
	replyTime    = time.Second
	abandonAfter = 5 * time.Second
)

var errSilent = errors.New("the node does not answer")

// exchange sends a peer a question, and returns its answer.
func (n *Node) exchange(ctx context.Context, p *peer, question []byte) (answer []byte, _ error) {
	ticket, subject := n.newID(), n.subject("node."+p.name+"."+call)
	for flags := byte(firstPiece); ; flags = 0 {
		piece := question[:min(len(question), pieceBytes)]
		if question = question[len(piece):]; len(piece) > 0 && len(question) == 0 {
			flags |= lastPiece
		}
		request := append(append([]byte{flags, byte(len(ticket))}, ticket...), piece...)
		reply, err := within(ctx, replyTime, func(ctx context.Context) (*nats.Msg, error) { return n.nats.RequestWithContext(ctx, subject, request) })
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil || len(reply.Data) == 0 || reply.Data[0]&forgotten != 0 {
			p.silent.Store(true)
			return nil, errSilent
		}
		if answer = append(answer, reply.Data[1:]...); reply.Data[0]&lastPiece != 0 {
			return answer, nil
		}
	}
}

// conversation is the side of a call that answers.
type conversation struct {
	mu       sync.Mutex
	question []byte
	answer   []byte        // what is left of it, once done
	done     chan struct{} // nil until the question is whole
	ctx      context.Context
	abandon  *time.Timer
	end      func()
}

func (n *Node) converse(m *nats.Msg) {
	if len(m.Data) < 2 || len(m.Data) < 2+int(m.Data[1]) {
		return
	}
	flags, ticket, piece := m.Data[0], string(m.Data[2:2+int(m.Data[1])]), m.Data[2+int(m.Data[1]):]
	if flags&firstPiece != 0 {
		ctx, cancel := context.WithCancel(n.ctx)
		c := &conversation{ctx: ctx, end: func() {
			cancel()
			n.conversations.Delete(ticket)
		}}
		c.abandon = time.AfterFunc(abandonAfter, c.end)
		n.conversations.Store(ticket, c)
	}
	known, ok := n.conversations.Load(ticket)
	if !ok {
		_ = m.Respond([]byte{forgotten})
		return
	}
	c := known.(*conversation)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.abandon.Reset(abandonAfter)
	if c.question = append(c.question, piece...); flags&lastPiece != 0 {
		c.done = make(chan struct{})
		first := time.AfterFunc(pulse, func() { _ = m.Respond([]byte{0}) })
		question := c.question
		c.mu.Unlock()
		c.answer = n.serve(c.ctx, question)
		close(c.done)
		if c.mu.Lock(); !first.Stop() {
			return
		}
	}
	_ = m.Respond(c.reply())
}

func (c *conversation) reply() []byte {
	if c.done == nil {
		return []byte{0}
	}
	select {
	case <-c.done:
	case <-time.After(pulse):
		return []byte{0}
	}
	piece := c.answer[:min(len(c.answer), pieceBytes)]
	if c.answer = c.answer[len(piece):]; len(c.answer) > 0 {
		return append([]byte{0}, piece...)
	}
	c.abandon.Stop()
	c.end()
	return append([]byte{lastPiece}, piece...)
}
