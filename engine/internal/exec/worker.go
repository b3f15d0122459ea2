// Package exec runs a plan, chunk by chunk, into a count, a stream of blocks or
// a membership test.
//
// Each chunk takes three passes over the plan. The survey finds which blocks of
// each node can hold anyone, and about how many; a chunk where the root has none
// is skipped. Next, every AND with few candidates is settled by probing, which
// leaves a short list. What remains is written out, block by block, as one
// program for the kernel, so each input is read once and nothing is written.
package exec

import (
	"math/bits"
	"sync"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/engine/internal/recent"
)

// worker is one goroutine's state for running one plan over ascending chunks.
type worker struct {
	strategy   Strategy
	remembered *recent.Map[Verdicts]
	glancing   bool    // keeps none of the inputs that it has to load
	states     []state // by node index
	chunk      uint32
	endChunk   uint32
	stats      Stats
	kernels    uint8 // bit k says that the current chunk used Kernel k

	live    []input    // backs each state's live
	lists   []uint16   // backs each state's list
	arrays  [][]uint16 // backs each state's arrays
	flat    []uint32
	thin    thin
	program program
	pass    pass
	held    []*state // those with a value kept for the rest of the pass
	result  kernel.Dense
	blank   kernel.Dense // all zeros between uses
	tested  []uint16     // scratch for filters
	passes  []byte
	hits    [maxCandidates]byte
}

// state is what a worker knows of one node.
type state struct {
	started bool
	agenda  *agenda      // of a wide node
	pile    *bitmap.Pile // of a piled one
	adder   *adder       // of a Sum
	test    plan.Test    // of a Filter
	// misjudged is set once probing has met far more candidates than estimated.
	misjudged bool
	// scanned is set for a term of a scan, which has to scatter any list of its users.
	scanned bool

	// The rest describes the chunk that surveyed names, plus one.
	surveyed uint32
	next     uint32  // a later chunk, before which the node is empty
	mask     uint16  // the blocks that may hold anyone
	users    float64 // an estimate, exact for a leaf
	read     float64 // how many users the leaves below it have
	live     []input // the terms with a mask
	settled  bool
	uniform  bool       // once settled: one program serves all 16 blocks
	arrays   [][]uint16 // of an Or's batched terms, block by block
	listed   bool
	list     list
	value    *kernel.Dense
	digits   []*kernel.Dense // of a Sum, once added up in this pass

	// These are for a thin chunk.
	weighed, found bool
	places         [2]int // where an input's users are listed

	cursor bitmap.Cursor // of a leaf
}

// input is a term of a node, and the blocks of the chunk that it may have anyone in.
type input struct {
	plan.Term
	number int32 // among the node's terms
	mask   uint16
	// batched is set if its offsets are in the node's arrays.
	batched bool
}

// list is a sorted set of positions in the current chunk: block i's offsets are
// lists[list[i]:list[i+1]].
type list [bitmap.ChunkBlocks + 1]int32

func (l *list) len() int { return int(l[bitmap.ChunkBlocks] - l[0]) }

// appendPositions appends where in the chunk a list's users are.
func (w *worker) appendPositions(dst []uint32, l *list) []uint32 {
	for i := range uint32(bitmap.ChunkBlocks) {
		for _, offset := range w.lists[l[i]:l[i+1]] {
			dst = append(dst, i<<16|uint32(offset))
		}
	}
	return dst
}

var workers = sync.Pool{New: func() any { return new(worker) }}

func (x *Executor) newWorker(p *plan.Plan) *worker {
	w := workers.Get().(*worker)
	if w.strategy, w.remembered, w.stats = x.strategy, x.Verdicts, (Stats{}); cap(w.states) < p.Nodes {
		w.states = make([]state, p.Nodes)
	}
	w.states, w.endChunk = w.states[:p.Nodes], p.EndChunk
	return w
}

// release returns a worker that finished in good order to the pool.
func (w *worker) release() {
	w.program.reset()
	clear(w.states)
	w.glancing, w.remembered = false, nil
	w.thin.release()
	w.begin(0)
	workers.Put(w)
}

// prepare readies a root for its blocks of the current chunk, and returns its state.
func (w *worker) prepare(root *plan.Node) *state {
	s := w.survey(root)
	if s.mask != 0 {
		w.settle(root)
	}
	w.program.reset()
	return s
}

// begin forgets the chunk before, so that a pooled worker keeps no data alive.
func (w *worker) begin(chunk uint32) {
	clear(w.live)
	clear(w.arrays)
	w.chunk, w.kernels, w.live, w.lists, w.arrays = chunk, 0, w.live[:0], w.lists[:0], w.arrays[:0]
}

// ready reports whether a node's blocks can be read without running anything.
func (w *worker) ready(n *plan.Node) bool { return n.Op == plan.Leaf || w.states[n.Index].listed }

// block points b at block i of a node that is ready.
func (w *worker) block(n *plan.Node, i int, b *bitmap.Block) {
	if s := &w.states[n.Index]; n.Op != plan.Leaf {
		*b = bitmap.ArrayBlock(w.lists[s.list[i]:s.list[i+1]])
	} else {
		s.cursor.Block(i, b)
	}
}

// blocksOf yields the numbers of the blocks in a mask.
func blocksOf(mask uint16) func(func(int) bool) {
	return func(yield func(int) bool) {
		for left := mask; left != 0 && yield(bits.TrailingZeros16(left)); {
			left &= left - 1
		}
	}
}
