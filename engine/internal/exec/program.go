package exec

import "github.com/throngdb/throng/engine/internal/kernel"

// A program is run in parts when it reaches either limit, which bounds its
// scratch memory and keeps that in the cache.
const (
	maxSteps   = 512
	maxScratch = 16
)

// program collects steps for the kernel, and lends out the scratch blocks that
// they read and write.
type program struct {
	steps   []kernel.Step
	tiles   int
	patch   kernel.Patch
	free    []*kernel.Dense
	waiting []*kernel.Dense // given back, but still used by steps that have not run
	carry   *kernel.Dense   // the accumulator between two parts
	cut     bool            // a part has run already
	whole   bool            // steps is all of a program that has run
}

func (p *program) borrow() *kernel.Dense {
	if len(p.free) == 0 {
		return new(kernel.Dense)
	}
	d := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	return d
}

// borrowBlank lends a block whose tiles are clear.
func (p *program) borrowBlank() *kernel.Dense {
	d := p.borrow()
	clear(d[:p.tiles*kernel.TileBytes])
	return d
}

func (p *program) add(step kernel.Step) {
	p.steps = append(p.steps, step)
	if len(p.steps) >= maxSteps || len(p.waiting) >= maxScratch {
		if p.carry == nil {
			p.carry = new(kernel.Dense)
		}
		p.runPart(p.carry)
		p.steps = append(p.steps, kernel.DenseStep(kernel.Load, p.carry))
	}
}

// giveBack returns borrowed blocks, once the steps so far have run.
func (p *program) giveBack(blocks ...*kernel.Dense) {
	for _, d := range blocks {
		if d != nil {
			p.waiting = append(p.waiting, d)
		}
	}
}

// consume applies a borrowed block and gives it back.
func (p *program) consume(op kernel.Op, d *kernel.Dense) {
	p.giveBack(d)
	p.add(kernel.DenseStep(op, d))
}

// save stores the accumulator in a borrowed block.
func (p *program) save() *kernel.Dense {
	d := p.borrow()
	p.add(kernel.DenseStep(kernel.Store, d))
	return d
}

// reset starts a new program.
func (p *program) reset() {
	clear(p.steps)
	p.steps, p.whole, p.cut = p.steps[:0], false, false
}

// run executes the steps, stores the result in dst unless that is nil, and
// returns how many bits it has.
func (p *program) run(dst *kernel.Dense) int {
	if dst != nil {
		p.steps = append(p.steps, kernel.DenseStep(kernel.Store, dst))
	}
	p.free, p.waiting, p.whole = append(p.free, p.waiting...), p.waiting[:0], !p.cut
	return p.patch.Run(p.steps, p.tiles)
}

// runPart is run for a program that is to go on.
func (p *program) runPart(dst *kernel.Dense) int {
	count := p.run(dst)
	p.reset()
	p.cut = true
	return count
}

// repeat runs a whole program again, on the next block of each stored input.
func (p *program) repeat() int {
	kernel.Advance(p.steps)
	return kernel.Run(p.steps, p.tiles)
}
