package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"

	"github.com/klauspost/cpuid/v2"

	"github.com/throngdb/throng/engine"
)

// A bench holds the settings of one run, and what its suites share.
type bench struct {
	users, rounds int
	scale         int // above 1, the files suite compares Throng with itself at that many times the size
	seed          uint64
	memoryJob     string // the only one to run, if set
	realDir       string
	without       []string // keys of the contenders to leave out
	out           io.Writer

	dir      string            // scratch space, removed at the end
	loaders  map[string]loader // the peers that are present, by name
	cleanups []func() error
}

func (b *bench) run(ctx context.Context, names []string) (err error) {
	if b.dir, err = os.MkdirTemp("", "throng-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()

	b.printf("- CPU: %s, %d cores, %s/%s, %s\n", cpuid.CPU.BrandName, cores(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	b.printf("- Throng's instruction set: %s\n", engine.InstructionSet())
	b.findPeers(ctx)
	b.printf("- Seed %d, medians of %d rounds\n", b.seed, b.rounds)
	for _, s := range suites {
		if !slices.Contains(names, s.name) {
			continue
		}
		if err := errors.Join(s.run(ctx, b), b.cleanUp()); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

func cores() int { return runtime.GOMAXPROCS(0) }

// random starts the same stream each time, so that a suite's data does not
// depend on which suites ran before it.
func (b *bench) random() *rand.Rand { return rand.New(rand.NewPCG(b.seed, 0)) }

// later registers work for cleanUp, which runs after each suite.
func (b *bench) later(cleanup func() error) { b.cleanups = append(b.cleanups, cleanup) }

func (b *bench) cleanUp() (err error) {
	for _, cleanup := range slices.Backward(b.cleanups) {
		err = errors.Join(err, cleanup())
	}
	b.cleanups = nil
	return err
}

// scope runs work and then cleans up after it, but not after what came before.
func (b *bench) scope(work func() error) error {
	outer := b.cleanups
	b.cleanups = nil
	defer func() { b.cleanups = outer }()
	return errors.Join(work(), b.cleanUp())
}

// tempDir makes a directory that lasts until the next cleanUp.
func (b *bench) tempDir() (string, error) {
	dir, err := os.MkdirTemp(b.dir, "")
	if err == nil {
		b.later(func() error { return os.RemoveAll(dir) })
	}
	return dir, err
}

// start runs a program until the next cleanUp.
func (b *bench) start(cmd *exec.Cmd) error {
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	b.later(func() error {
		_ = cmd.Process.Kill() // it may have ended already
		_ = cmd.Wait()         // it reports the kill
		return nil
	})
	return nil
}

// freePort returns a loopback TCP port that nothing listens on.
func freePort(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, errors.Join(err, listener.Close())
}
