package exec

import (
	"github.com/throngdb/throng/engine/internal/index"
	"github.com/throngdb/throng/engine/internal/recent"
)

// Strategy can overrule the choice between scanning and probing, for tests and
// measurements. The answer must be the same.
type Strategy uint8

// The strategies.
const (
	Planned Strategy = iota
	AlwaysScan
	AlwaysProbe // wherever the candidates fit one pass
)

// Kernel is a way to run a part of a plan on a chunk.
type Kernel uint8

// The kernels.
const (
	SkipKernel    Kernel = iota // nothing to read
	DenseKernel                 // a fused scan of dense and packed blocks
	ScatterKernel               // arrays and runs into a scratch block
	ProbeKernel                 // candidates tested in dense and packed blocks
	RoaringKernel               // container against container
	AdderKernel                 // bit-sliced sums
	CheckKernel                 // users tested one by one
	IndexKernel                 // a range from the attribute's index
	kernelCount
)

func (k Kernel) String() string {
	return [...]string{"skip", "dense", "scatter", "probe", "roaring", "adder", "check", "index"}[k]
}

func (w *worker) use(k Kernel) { w.kernels |= 1 << k }

// Stats says how a count was run.
type Stats struct {
	// Chunks is in how many chunks each Kernel was used.
	Chunks [kernelCount]uint64
	// Checked is how many users a filter tested one by one.
	Checked uint64
	Workers int
}

// Executor runs plans on a bounded number of goroutines.
type Executor struct {
	// Indexes, unless nil, speed up counts of ranges.
	Indexes *index.Cache
	// Verdicts, unless nil, spare lasting filters from testing a user twice.
	Verdicts *recent.Map[Verdicts]
	// Once has counts keep none of the inputs that they have to load.
	Once bool

	strategy Strategy
	// spare has a token for each goroutine that may help the callers' own.
	spare chan struct{}
}

// New returns an executor that uses up to that many goroutines for one count.
func New(workers int, strategy Strategy) *Executor {
	if workers > 1 {
		quietMonitor()
	}
	x := &Executor{strategy: strategy, spare: make(chan struct{}, workers-1)}
	for range workers - 1 {
		x.spare <- struct{}{}
	}
	return x
}

// Workers returns how many goroutines one job may use.
func (x *Executor) Workers() int { return cap(x.spare) + 1 }
