package exec

import (
	"encoding/binary"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/plan"
)

// Verdicts is what a lasting filter has said of one block's users. It is immutable.
type Verdicts struct{ tested, passed kernel.Dense }

const (
	verdictBytes = 2 * kernel.BlockBytes
	// Fewer users are quicker to test again.
	fewestRemembered = 512
)

var noVerdicts Verdicts

// verdicts returns some that cover the users, of whom it tests only the new. It
// returns nil for those that are not worth keeping.
func (w *worker) verdicts(n *plan.Node, users *kernel.Dense, count int) *Verdicts {
	memory := w.remembered
	if n.Lasting == "" || count < fewestRemembered || memory == nil || !memory.Fits(n.Lasting, verdictBytes) {
		return nil
	}
	key := string(binary.BigEndian.AppendUint32([]byte(n.Lasting), w.key(w.pass.block)))
	old := memory.Get(key)
	if old == nil {
		old = &noVerdicts
	}
	fresh := w.program.borrow()
	defer w.program.giveBack(fresh)
	if count = fresh.Set(users, kernel.AndNot, &old.tested); count == 0 {
		return old
	}
	w.thinOut(n, fresh, count, true)
	next := new(Verdicts)
	next.tested.Set(users, kernel.Or, &old.tested)
	next.passed.Set(fresh, kernel.Or, &old.passed)
	memory.Put(key, next, verdictBytes)
	return next
}
