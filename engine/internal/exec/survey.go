package exec

import (
	"math"
	"math/bits"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// survey finds which blocks of the current chunk a node may hold anyone in, and
// about how many.
func (w *worker) survey(n *plan.Node) *state {
	s := &w.states[n.Index]
	if s.surveyed == w.chunk+1 {
		return s
	}
	s.surveyed, s.mask, s.users, s.settled, s.listed, s.live, s.arrays = w.chunk+1, 0, 0, false, false, nil, nil
	s.read, s.weighed, s.found = 0, false, false
	switch {
	case w.chunk < s.next:
	case n.Op == plan.Leaf:
		if !s.started {
			s.started = true
			if s.cursor.Reset(n.Bitmap); w.glancing {
				s.cursor.Glance()
			}
		}
		s.cursor.Seek(w.chunk)
		s.mask, s.users, s.read, s.next = s.cursor.Mask, float64(s.cursor.Count), float64(s.cursor.Count), s.cursor.Next
	case n.Op == plan.Filter:
		s.mask, s.users, s.next = 0xffff, math.Inf(1), w.chunk+1
	case n.Op == plan.And:
		w.surveyAnd(n, s)
	case n.Piled:
		w.surveyPile(n, s)
	case len(n.Terms) > wideNode:
		w.surveyWide(n, s)
	default:
		w.surveyUnion(n, s)
	}
	return s
}

// surveyUnion is for any node that is empty wherever all of its terms are.
func (w *worker) surveyUnion(n *plan.Node, s *state) {
	s.next = bitmap.NoChunk
	for _, t := range n.Terms {
		term := w.survey(t.Node)
		s.mask, s.users, s.next = s.mask|term.mask, s.users+term.users, min(s.next, term.next)
	}
	if w.gatherLive(n, s); n.Op == plan.Digit {
		s.users = min(s.users, float64(bits.OnesCount16(s.mask))*kernel.BlockBits) / 2
	}
}

// surveyWide is surveyUnion, but looks only at the terms that are due.
func (w *worker) surveyWide(n *plan.Node, s *state) {
	if s.agenda == nil {
		s.agenda = newAgenda(len(n.Terms), w.endChunk)
	}
	due := s.agenda.take(w.chunk)
	for _, i := range due {
		term := w.survey(n.Terms[i].Node)
		s.mask, s.users = s.mask|term.mask, s.users+term.users
		s.agenda.file(i, term.next)
	}
	start := len(w.live)
	for _, i := range due {
		w.addLive(n, s, i)
	}
	s.live, s.next = w.live[start:], s.agenda.nextChunk()
}

// surveyAnd stops at the first empty term, so the others are not even loaded.
func (w *worker) surveyAnd(n *plan.Node, s *state) {
	s.mask = 0xffff
	var driver plan.Term
	for _, t := range n.Terms {
		if t.Excluded {
			continue
		}
		term := w.survey(t.Node)
		if s.mask, s.next = s.mask&term.mask, max(s.next, term.next); s.mask == 0 {
			s.users = 0
			return
		}
		if driver.Node == nil || term.users < s.users {
			driver, s.users = t, term.users
		}
	}
	for _, t := range n.Terms {
		if w.survey(t.Node).mask != 0 && t != driver {
			s.users *= t.Passes()
		}
	}
	// The term with the fewest users here goes first.
	w.gatherLive(n, s)
	for i, t := range s.live {
		if t.Term == driver {
			copy(s.live[1:], s.live[:i])
			s.live[0] = t
			break
		}
	}
}

func (w *worker) gatherLive(n *plan.Node, s *state) {
	start := len(w.live)
	for i := range int32(len(n.Terms)) {
		w.addLive(n, s, i)
	}
	s.live = w.live[start:]
}

func (w *worker) addLive(n *plan.Node, s *state, i int32) {
	if term := &w.states[n.Terms[i].Index]; term.mask&s.mask != 0 {
		w.live, s.read = append(w.live, input{Term: n.Terms[i], number: i, mask: term.mask}), s.read+term.read
	}
}
