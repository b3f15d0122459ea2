// Package plan turns a syntax tree and a catalog into a graph of set operations
// over stored bitmaps. Which kernel runs each one is decided later, per chunk.
package plan

import (
	"fmt"
	"strings"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/sliced"
)

// Op is the kind of a node.
type Op uint8

// The kinds of node.
const (
	Leaf Op = iota // a stored bitmap
	And            // in every term, but in no excluded one
	Or             // in any term
	Xor            // in an odd number of terms

	// Sum is not a set but a number for each user: the total of the Shifts of
	// the terms that hold them, as powers of two. Only a Digit has it as a term.
	Sum
	// Digit is the users whose Sum has a one in binary digit Bit.
	Digit
	// Filter tests users one by one. It is only ever a late term of an And, and
	// sees those who passed the others.
	Filter
)

// Node is a set of users, always within the known ones. What every run reads
// comes first, to share a line of the cache.
type Node struct {
	Op Op
	// Shared is set if several nodes have this one as a term.
	Shared bool
	// Piled is set for an Or of very many small leaves.
	Piled bool
	// Summed is set if there is a Digit at or below the node.
	Summed bool
	used   bool
	// Index numbers the nodes of one plan from zero.
	Index  int
	Bitmap *bitmap.Bitmap // of a Leaf
	// Terms of an And come most selective first, and at least one is not excluded.
	Terms []Term
	// Share estimates which part of the known users the node holds.
	Share float64

	Label  string // of a Leaf or a Filter
	Shifts []int  // of a Sum, one for each term
	Bit    int    // of a Digit; of a Sum, how many digits it has
	// Lasting, if set, names a Filter whose answer for a position never changes.
	Lasting string
	// NewTest gives each worker its own test for a Filter.
	NewTest func() Test
}

// Test sets passes[i] to 1 or 0 for the i-th of some users, of whom there is at
// least one. Their chunk never falls from one call to the next.
type Test func(users sliced.Users, passes []byte)

// Term is a node or its complement. Only an And has excluded terms.
type Term struct {
	*Node
	Excluded bool
}

// Passes estimates which part of the known users the term lets through.
func (t Term) Passes() float64 {
	if t.Excluded {
		return 1 - t.Share
	}
	return t.Share
}

// Plan is immutable, and may be run by many goroutines at once.
type Plan struct {
	// Dated is set if the plan depends on the as-of day.
	Dated bool
	// Counting is the cheapest way to the size of Root.
	Counting Counting
	// Range, unless nil, may be a quicker way to the size of Counting's node.
	Range *Range
	Root  *Node
	// Nodes is more than any node's Index.
	Nodes int
	// Size grows with the memory that the plan takes.
	Size int
	// Bytes is the size of the bitmaps that counting may read.
	Bytes uint64
	// Work is how many bytes of dense blocks would take as long as those.
	Work uint64
	// First is the first few hundred leaves, which a count fetches side by side.
	First []*Node
	// Every node is empty before FirstChunk, and from EndChunk on.
	FirstChunk, EndChunk uint32

	Warnings []string
}

// Counting says that a count is Base + Factor times the size of Node.
type Counting struct {
	Base, Factor int64
	Node         *Node // nil if Base is the count
	// Pair is set if Node is the intersection of two small bitmaps.
	Pair bitmap.Pair
}

// String draws the plan as an indented tree.
func (p *Plan) String() string {
	d := drawing{seen: map[*Node]bool{}}
	d.draw(Term{Node: p.Root}, 0)
	return d.String()
}

type drawing struct {
	strings.Builder
	seen  map[*Node]bool
	lines int
}

// maxLines keeps the drawing of a huge plan readable, and within one message.
const maxLines = 1000

func (d *drawing) draw(t Term, depth int) {
	if d.lines++; d.lines > maxLines {
		if d.lines == maxLines+1 {
			d.WriteString("...\n")
		}
		return
	}
	d.WriteString(strings.Repeat("  ", min(depth, 40)))
	if t.Excluded {
		d.WriteString("NOT ")
	}
	if t.Op == Leaf {
		fmt.Fprintf(d, "%s  (%d users, %s, %d bytes)\n", t.Label, t.Bitmap.Count(), t.Bitmap.Forms(), t.Bitmap.Size())
		return
	}
	d.WriteString([...]string{And: "AND", Or: "OR", Xor: "XOR", Sum: "SUM", Digit: fmt.Sprint("DIGIT ", t.Bit), Filter: "CHECK " + t.Label}[t.Op])
	if d.seen[t.Node] {
		d.WriteString("  (as above)\n")
		return
	}
	d.seen[t.Node] = t.Op != Filter
	d.WriteString("\n")
	for _, term := range t.Terms {
		d.draw(term, depth+1)
	}
}
