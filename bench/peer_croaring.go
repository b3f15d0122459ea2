package main

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

//go:embed croaring/driver.c
var driverSource string

// cRoaringPeer talks to the driver, whose source describes the messages.
type cRoaringPeer struct {
	requests   io.Writer
	replies    *bufio.Reader
	serialized uint64
}

func findCRoaring(ctx context.Context, b *bench) (string, loader, error) {
	driver := b.cRoaringDriver()
	args := []string{"-O3", "-march=native", "-pthread", "-o", driver, "-x", "c", "-"}
	for _, prefix := range installPrefixes() {
		lib := filepath.Join(prefix, "lib")
		if _, err := os.Stat(filepath.Join(prefix, "include", "roaring", "roaring.h")); err == nil {
			args = append(args, "-I"+filepath.Join(prefix, "include"), "-L"+lib, "-Wl,-rpath,"+lib)
			break
		}
	}
	cc := exec.CommandContext(ctx, "cc", append(args, "-lroaring")...)
	cc.Stdin = strings.NewReader(driverSource)
	if output, err := cc.CombinedOutput(); err != nil {
		cause, _, _ := strings.Cut(string(output)+err.Error(), "\n")
		return "", nil, fmt.Errorf("cc could not build against it (`%s`); %s", cause, condaAdvice("croaring"))
	}
	version, err := exec.CommandContext(ctx, driver).Output()
	if err != nil {
		return "", nil, fmt.Errorf("its driver does not run (%w); %s", err, condaAdvice("croaring"))
	}
	return string(version), b.loadCRoaring, nil
}

func (b *bench) cRoaringDriver() string { return filepath.Join(b.dir, "croaring-driver") }

// installPrefixes lists where to look before the compiler's own directories.
func installPrefixes() []string {
	var prefixes []string
	if prefix := os.Getenv("CONDA_PREFIX"); prefix != "" {
		prefixes = append(prefixes, prefix)
	}
	if server, err := redisServer(); err == nil {
		prefixes = append(prefixes, filepath.Dir(filepath.Dir(server)))
	}
	for _, bin := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(bin) {
			prefixes = append(prefixes, filepath.Dir(bin))
		}
	}
	return prefixes
}

// startCRoaring starts a driver, which must then be sent each part's tags.
func (b *bench) startCRoaring(ctx context.Context, parts, tags int) (*cRoaringPeer, error) {
	driver := exec.CommandContext(ctx, b.cRoaringDriver(), strconv.Itoa(parts), strconv.Itoa(tags))
	requests, inErr := driver.StdinPipe()
	replies, outErr := driver.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	return &cRoaringPeer{requests: requests, replies: bufio.NewReader(replies)}, b.start(driver)
}

func (p *cRoaringPeer) send(portable []byte) error {
	p.serialized += uint64(len(portable))
	_, err := fmt.Fprintf(p.requests, "%d:%s", len(portable), portable)
	return err
}

func (b *bench) loadCRoaring(ctx context.Context, a *audience, parts int) (peer, error) {
	p, err := b.startCRoaring(ctx, parts, len(a.tags))
	if err != nil {
		return nil, err
	}
	for _, tags := range a.split(parts) {
		for _, users := range tags {
			portable, err := users.ToBytes()
			if err != nil {
				return nil, err
			}
			if err := p.send(portable); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

func (p *cRoaringPeer) bytes() uint64 { return p.serialized }

func (p *cRoaringPeer) runs(s sequence) []run {
	unions := 1
	if s.hasMany(or, andOr) {
		unions = 4 // as many as the driver has
	}
	var runs []run
	for union := range unions {
		request := fmt.Appendln(nil, union, s.slots, len(s.steps))
		for _, s := range s.steps {
			request = fmt.Appendln(request, int(s.op), s.destination, len(s.operands))
			for _, slot := range s.operands {
				request = fmt.Appendln(request, slot)
			}
		}
		runs = append(runs, func() (answer uint64, elapsed time.Duration, err error) {
			if _, err = p.requests.Write(request); err == nil {
				_, err = fmt.Fscanln(p.replies, &answer, &elapsed)
			}
			return answer, elapsed, err
		})
	}
	return runs
}
