package export

import (
	"io"
	"sync"
)

const (
	blockBytes = 256 << 10
	// blockSlack is the room that a block always has, in which a row can be finished.
	blockSlack = 32 << 10
	blocks     = 3
)

// spooler writes full blocks on another goroutine, so that formatting goes on
// while they are compressed and written. Rows are appended straight to block.
type spooler struct {
	block []byte
	// limit is the length at which block is full.
	limit int
	// Every write but the last is a multiple of unit.
	unit int
	// newBlock makes the blocks that take turns. The one before them is always
	// small, so that a short file costs little.
	newBlock func() []byte

	full chan []byte
	// free hands the blocks back, each with the first error so far.
	free chan spooled
	stop func()
	err  error
}

type spooled struct {
	block []byte
	err   error
}

func newSpooler(w io.Writer, describe func(error) error) *spooler {
	full, free := make(chan []byte, blocks), make(chan spooled, blocks)
	for range blocks - 1 {
		free <- spooled{}
	}
	go func() {
		defer close(free)
		var err error
		first := true
		for block := range full {
			if err == nil {
				_, err = w.Write(block)
				err = describe(err)
			}
			if first {
				block, first = nil, false
			}
			free <- spooled{block[:0], err}
		}
	}()
	return &spooler{block: newBlock(), limit: blockBytes - blockSlack, unit: 1, newBlock: newBlock,
		full: full, free: free, stop: sync.OnceFunc(func() { close(full) })}
}

func newBlock() []byte { return make([]byte, 0, blockBytes) }

// spill hands the block over if it is full.
func (s *spooler) spill() error {
	if len(s.block) >= s.limit {
		s.swap()
	}
	return s.err
}

func (s *spooler) swap() {
	whole := len(s.block) / s.unit * s.unit
	s.full <- s.block[:whole]
	next := <-s.free
	if next.block == nil {
		next.block = s.newBlock()
	}
	s.block, s.limit, s.err = append(next.block, s.block[whole:]...), cap(next.block)-blockSlack, next.err
}

func (s *spooler) Write(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		piece := p[n:min(len(p), n+cap(s.block)-len(s.block))]
		s.block, n = append(s.block, piece...), n+len(piece)
		err = s.spill()
	}
	return n, err
}

// close returns when everything is written.
func (s *spooler) close() error {
	s.full <- s.block
	return s.wait()
}

// wait takes no more blocks, and returns when those handed over are written.
func (s *spooler) wait() error {
	s.stop()
	for done := range s.free {
		s.err = done.err
	}
	return s.err
}
