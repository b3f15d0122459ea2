package engine

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"syscall"
	"testing"

	"github.com/throngdb/throng/store/simdisk"
)

var cuts = flag.Int("cuts", 100, "how many power cuts the crash test makes, beside as many I/O errors")

const cutsPerSeed = 10

// TestCrashes strikes a database with faults at random disk operations. After
// each, it must hold every acknowledged step, all or none of the one that
// failed, and nothing else.
func TestCrashes(t *testing.T) {
	for n := range uint64((*cuts + cutsPerSeed - 1) / cutsPerSeed) {
		t.Run(fmt.Sprint("seed=", *firstSeed+n), func(t *testing.T) {
			t.Parallel()
			c := &crasher{t: t, disk: simdisk.New(), Rand: rand.New(rand.NewPCG(*firstSeed+n, 0))}
			c.strikeWhileOpening()
			db, err := c.open()
			must(t, err)
			c.facts = firstFacts(t, db)
			for range cutsPerSeed {
				db = c.strike(db, simdisk.PowerCut)
				db = c.strike(db, simdisk.Full+simdisk.Fault(c.IntN(3)))
			}
			must(t, db.Close())
		})
	}
}

type crasher struct {
	workload
	t     *testing.T
	disk  *simdisk.Disk
	facts facts // as acknowledged
}

func (c *crasher) open() (*DB, error) {
	// With little memory, reads go to the disk.
	return Open("/data/db", Options{Create: true, Memory: [...]int64{64 << 10, 64 << 20}[c.IntN(2)], disk: c.disk.Mount()})
}

func (c *crasher) after(s step) facts {
	next := maps.Clone(c.facts)
	s.effect(next)
	return next
}

// strike runs steps until the fault has struck, and returns the recovered database.
func (c *crasher) strike(db *DB, fault simdisk.Fault) *DB {
	c.disk.Arm(fault, c.IntN([...]int{4, 16, 40}[c.IntN(3)]))
	var failed *step
	for steps := 0; !c.disk.Struck() && failed == nil && (fault != simdisk.ReadError || steps < 10); steps++ {
		s := c.next(c.facts)
		switch err := s.run(c.t.Context(), db); {
		case err == nil:
			c.facts = c.after(s)
		case !c.disk.Struck() || !errors.Is(err, ErrFailed) && fault != simdisk.ReadError:
			c.t.Fatalf("fault %d: %v", fault, err)
		default:
			failed = &s
		}
	}
	if fault != simdisk.ReadError {
		c.verify(db, c.facts) // reads go on, and see nothing of the failed step
	}
	_ = db.Close() // it may fail, but has to return
	c.restart(fault)
	if c.IntN(4) == 0 {
		c.strikeWhileOpening()
	}
	return c.recover(failed)
}

func (c *crasher) restart(fault simdisk.Fault) {
	if fault == simdisk.PowerCut || c.IntN(2) == 0 {
		c.disk = c.disk.AfterPowerCut(c.Rand)
	}
	c.disk.Arm(0, 0)
}

func (c *crasher) strikeWhileOpening() {
	fault := simdisk.PowerCut + simdisk.Fault(c.IntN(4))
	c.disk.Arm(fault, c.IntN(50))
	if db, err := c.open(); err == nil {
		_ = db.Close()
	} else if !errors.Is(err, syscall.EIO) && !errors.Is(err, syscall.ENOSPC) {
		c.t.Fatalf("opening under fault %d: %v", fault, err)
	}
	c.restart(fault)
}

func (c *crasher) recover(failed *step) *DB {
	db, err := c.open()
	must(c.t, err)
	switch {
	case failed == nil:
		c.verify(db, c.facts)
	case failed.keyed:
		must(c.t, failed.run(c.t.Context(), db))
		c.facts = c.verify(db, c.after(*failed))
	default:
		c.facts = c.verify(db, c.facts, c.after(*failed))
	}
	wantSound(c.t, db)
	return db
}

// verify returns which of the possible states the database is in.
func (c *crasher) verify(db *DB, possible ...facts) facts {
	c.t.Helper()
	got, err := observe(c.t.Context(), db)
	must(c.t, err)
	for _, want := range possible {
		if maps.Equal(got, want) {
			return want
		}
	}
	c.t.Fatal(differences(got, possible[0]))
	return nil
}

func wantSound(t testing.TB, db *DB) {
	t.Helper()
	if checked, err := db.Check(t.Context()); err != nil || len(checked.Problems) > 0 {
		t.Fatalf("the check found %q, %v", checked.Problems, err)
	}
}
