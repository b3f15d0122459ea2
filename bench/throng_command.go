package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// buildThrong builds the command once, in its own module, as a user would.
func (b *bench) buildThrong(ctx context.Context) (string, error) {
	binary := filepath.Join(b.dir, "throng")
	if _, err := os.Stat(binary); err == nil {
		return binary, nil
	}
	root, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/throngdb/throng").Output()
	if err != nil {
		return "", fmt.Errorf("finding Throng's source, which works only in the bench directory: %w", err)
	}
	build := exec.CommandContext(ctx, "go", "build", "-C", strings.TrimSpace(string(root)), "-o", binary, "./cmd/throng")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building throng: %w\n%s", err, output)
	}
	return binary, nil
}

// A cost is what a whole job took.
type cost struct {
	elapsed time.Duration
	peakMB  float64
}

// throng runs the command from start to exit.
func (b *bench) throng(ctx context.Context, args ...string) (cost, error) {
	binary, err := b.buildThrong(ctx)
	if err != nil {
		return cost{}, err
	}
	var messages strings.Builder
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Stderr = &messages
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return cost{}, err
	}
	exited := make(chan error)
	go func() { exited <- cmd.Wait() }()
	// The figure that Linux reports at exit is never below the parent's own peak,
	// so the child's is read while it runs.
	for peak, poll := math.NaN(), time.Tick(5*time.Millisecond); ; {
		select {
		case <-poll:
			if mb := peakMB(cmd); !math.IsNaN(mb) {
				peak = mb
			}
		case err := <-exited:
			if err != nil {
				err = fmt.Errorf("throng %s: %w\n%s", strings.Join(args, " "), err, &messages)
			}
			return cost{time.Since(start), peak}, err
		}
	}
}

// peakMB returns the most resident memory that a running process has had, or
// NaN where there is no /proc.
func peakMB(cmd *exec.Cmd) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
	_, field, _ := strings.Cut(string(status), "VmHWM:")
	var kib float64
	if _, err := fmt.Sscan(field, &kib); err != nil {
		return math.NaN()
	}
	return kib * 1024 / 1e6
}
