package recount

import (
	"context"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/plan"
)

// answer says at which of two versions a node holds a user.
type answer uint8

const (
	then answer = 1 << iota
	now
	both = then | now
)

// change answers for the users who have changed since a count. A lookup waits
// for memory, so a term is asked only about those whom the others leave open.
type change struct {
	ctx     context.Context
	users   []uint64 // ascending, as is every list of some of them
	flipped map[*bitmap.Bitmap][]uint64
	shared  map[*plan.Node][]answer // for all the users
}

// ask returns an answer for each user, or for a Sum one for each of their
// digits. Once the context has ended, the answers mean nothing.
func (c *change) ask(n *plan.Node, users []uint64) []answer {
	if !n.Shared {
		return c.work(n, users)
	}
	all, ok := c.shared[n]
	if !ok {
		all = c.work(n, c.users)
		c.shared[n] = all
	}
	answers, at := make([]answer, 0, len(users)*width(n)), 0
	for _, user := range users {
		for c.users[at] != user {
			at++
		}
		answers = append(answers, all[at*width(n):][:width(n)]...)
	}
	return answers
}

func width(n *plan.Node) int {
	if n.Op == plan.Sum {
		return n.Bit
	}
	return 1
}

func (c *change) work(n *plan.Node, users []uint64) []answer {
	answers := make([]answer, len(users)*width(n))
	switch {
	case len(users) == 0 || c.ctx.Err() != nil:
	case n.Op == plan.Leaf:
		c.lookUp(n.Bitmap, users, answers)
	case n.Op == plan.Sum:
		c.addUp(n, users, answers)
	case n.Op == plan.Digit:
		sum := n.Terms[0].Node
		digits := c.ask(sum, users)
		for i := range answers {
			answers[i] = digits[i*sum.Bit+n.Bit]
		}
	case n.Op == plan.Xor:
		for _, t := range n.Terms {
			for i, a := range c.ask(t.Node, users) {
				answers[i] ^= a
			}
		}
	default:
		c.decide(n, users, answers)
	}
	return answers
}

func (c *change) lookUp(leaf *bitmap.Bitmap, users []uint64, answers []answer) {
	for i, holds := range leaf.HasEach(users) {
		if holds {
			answers[i] = both
		}
		if _, flipped := slices.BinarySearch(c.flipped[leaf], users[i]); flipped {
			answers[i] ^= then
		}
	}
}

func (c *change) addUp(sum *plan.Node, users []uint64, digits []answer) {
	for term, t := range sum.Terms {
		for i, carry := range c.ask(t.Node, users) {
			own := digits[i*sum.Bit:][:sum.Bit]
			for d := sum.Shifts[term]; carry != 0 && d < len(own); d++ {
				own[d], carry = own[d]^carry, own[d]&carry
			}
		}
	}
}

// decide answers for an Or, or for an And as the complement of one.
func (c *change) decide(n *plan.Node, users []uint64, answers []answer) {
	open, places := slices.Clone(users), make([]int, len(users))
	for i := range places {
		places[i] = i
	}
	terms := slices.Clone(n.Terms) // a leaf takes one lookup, so leaves go first
	slices.SortStableFunc(terms, func(x, y plan.Term) int { return len(x.Terms) - len(y.Terms) })
	for _, t := range terms {
		kept := 0
		for i, a := range c.ask(t.Node, open) {
			if t.Excluded != (n.Op == plan.And) {
				a ^= both
			}
			if answers[places[i]] |= a; answers[places[i]] != both {
				open[kept], places[kept] = open[i], places[i]
				kept++
			}
		}
		if open = open[:kept]; kept == 0 {
			break
		}
	}
	for i := 0; i < len(answers) && n.Op == plan.And; i++ {
		answers[i] ^= both
	}
}
