package exec

import (
	"math/bits"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// maxCandidates is how many one pass can test, at a byte each.
const maxCandidates = kernel.BlockBytes

// copyLookups is how many bits can be looked up in the time that copying a block takes.
const copyLookups = 256

// Costs are in nanoseconds for one block, fitted with the planner suite in bench/.
const (
	sortedUsers = 24   // up to which sorting a block's users beats scanning for them
	arrayUsers  = 512  // up to which a block is an array
	packedUsers = 5400 // up to which it is packed

	scanCost    = 300 // of a dense or packed block
	scratchCost = 100 // to clear and read the block that an array is scattered into
	scatterCost = 0.5 // for each of the array's users
	fillCost    = 3   // for each run
	unrollCost  = 1   // for each user that is listed from a run
	listedCost  = 3   // for each of them

	visitCost  = 30  // to probe a block at all
	linesCost  = 400 // to fetch all of a dense block's lines out of order
	probeCost  = 0.8 // for each candidate
	sortCost   = 10  // for each user of a tiny union
	numberCost = 4.5 // for each user of a leaf in a thin chunk
	matchCost  = 0.3 // for each user of an array that is probed
)

// listCost is that of finding who is in a scanned block.
func listCost() float64 {
	if kernel.InstructionSet() == "avx512" {
		return 150
	}
	return 400
}

// head returns how many of an AND's first terms should give the candidates, or
// zero to scan them all, and how many candidates would prove that wrong.
func (w *worker) head(s *state) (terms, limit int) {
	switch {
	case len(s.live) == 1 || w.strategy == AlwaysScan || s.misjudged:
		return 0, 0
	case w.strategy == AlwaysProbe:
		return 1, maxCandidates
	}
	blocks := float64(bits.OnesCount16(s.mask))
	candidates := w.perBlock(s.live[0].Node)
	// Best is the most that probing the terms so far saves, from any one on.
	var best float64
	for i := 1; i < len(s.live); i++ {
		fromHere := -listCost() - listedCost*candidates
		switch runs := w.runsPerBlock(s.live[0].Node); {
		case i == 1 && w.isTinyUnion(s.live[0].Node):
			fromHere = scratchCost - sortCost*candidates
		case i > 1 || s.live[0].Op != plan.Leaf:
		case runs > 0:
			fromHere = scratchCost - unrollCost*candidates
		case candidates <= arrayUsers:
			fromHere = scratchCost + scatterCost*candidates
		}
		if (terms == 0 || fromHere > best) && candidates*blocks <= maxCandidates {
			best, terms, limit = fromHere, i, min(maxCandidates, int(blocks*(4*candidates+64)))
		}
		if terms > 0 {
			best += w.saving(s.live[i].Node, candidates)
		}
		candidates *= s.live[i].Passes()
	}
	if s.scanned {
		best -= scratchCost + scatterCost*candidates
	}
	if best <= 0 {
		return 0, 0
	}
	return terms, limit
}

func (w *worker) perBlock(n *plan.Node) float64 {
	s := &w.states[n.Index]
	return s.users / float64(bits.OnesCount16(s.mask))
}

// runsPerBlock is zero for all but a leaf that is held as runs here.
func (w *worker) runsPerBlock(n *plan.Node) float64 {
	s := &w.states[n.Index]
	return float64(s.cursor.Runs()) / float64(bits.OnesCount16(s.mask))
}

// saving returns how much quicker it is to probe a node for some candidates than to scan it.
func (w *worker) saving(n *plan.Node, candidates float64) float64 {
	inputs := 1.0
	if n.Op != plan.Leaf {
		inputs = float64(max(1, len(w.states[n.Index].live)))
	}
	saved := -visitCost - probeCost*candidates
	if runs := w.runsPerBlock(n); runs > 0 {
		saved += scratchCost + (fillCost-2*matchCost)*runs
	} else if users := w.perBlock(n) / inputs; users <= arrayUsers {
		saved += scratchCost + (scatterCost-matchCost)*users
	} else if users > packedUsers || candidates <= bitmap.ExpandAbove { // or it is expanded all the same
		saved += scanCost - linesCost*candidates/(candidates+100)
	}
	return inputs * saved
}
