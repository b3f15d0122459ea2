package export

import (
	"io"
	"sync"
)

const (
	blockBytes = 256 << 10
	// blockSlack is room past blockBytes, in which a row can be finished.
	blockSlack = 4 << 10
	blocks     = 4
)

// spooler writes full blocks on another goroutine, so that formatting goes on
// while they are compressed and written. Rows are appended straight to block.
type spooler struct {
	block []byte
	full  chan []byte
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
		for block := range full {
			if err == nil {
				_, err = w.Write(block)
				err = describe(err)
			}
			free <- spooled{block[:0], err}
		}
	}()
	return &spooler{block: newBlock(), full: full, free: free, stop: sync.OnceFunc(func() { close(full) })}
}

func newBlock() []byte { return make([]byte, 0, blockBytes+blockSlack) }

// spill hands the block over if it is full. Then blockSlack bytes are free.
func (s *spooler) spill() error {
	if len(s.block) >= blockBytes {
		s.full <- s.block
		next := <-s.free
		if s.block, s.err = next.block, next.err; s.block == nil {
			s.block = newBlock()
		}
	}
	return s.err
}

func (s *spooler) Write(p []byte) (int, error) {
	s.block = append(s.block, p...)
	return len(p), s.spill()
}

// close returns when everything is written.
func (s *spooler) close() error {
	s.full <- s.block
	s.stop()
	for done := range s.free {
		s.err = done.err
	}
	return s.err
}

// abandon does not wait, because the reader of a pipe may never read.
func (s *spooler) abandon() { s.stop() }
