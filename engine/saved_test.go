package engine

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/throngdb/throng/grammar"
)

func TestCyclesAreRefused(t *testing.T) {
	db := openWith(t, tagged("vip", "1"), Save{"a", "vip"}, Save{"b", "@a"}, Save{"c", "NOT @b"})
	refuse(t, db, nil, "cycle", Save{"a", "vip OR @c"})
	refuse(t, db, nil, "cycle", Save{"@B", "@b"})
	refuse(t, db, nil, "cycle", Save{"new", "@new"})
	wantIDs(t, db, "@b", "1")
}

func TestADoublingChainIsRefusedWithoutExpandingIt(t *testing.T) {
	changes := []Change{tagged("vip", "1"), Save{"s0", "vip"}}
	for i := range 60 {
		changes = append(changes, Save{fmt.Sprint("s", i+1), fmt.Sprintf("@s%d OR @s%[1]d", i)})
	}
	db := openWith(t, changes[:2+16]...)
	wantIDs(t, db, "@s16", "1") // 65,536 terms
	refuse(t, db, nil, "more than 100000 terms", changes...)

	// A segment can also outgrow the limit through one that it uses.
	write(t, db, Save{"s0", "vip OR vip"})
	wantMistake(t, db, "vip OR @s16", 8, "more than 100000 terms")
}

func TestNestingCountsThroughSavedSegments(t *testing.T) {
	nots := func(n int) string { return strings.Repeat("NOT ", n) }
	db := openWith(t, tagged("vip", "1"), Save{"inner", nots(100) + "vip"}, Save{"outer", nots(100) + "@inner"})
	left := grammar.MaxDepth - 202
	wantIDs(t, db, nots(left)+"@outer", "1")
	wantMistake(t, db, nots(left+1)+"@outer", 4*(left+1)+1, "more than 250 levels")
	// The second use of a segment is not lowered again, but counts all the same.
	wantMistake(t, db, "@outer OR "+nots(left+1)+"@outer", 4*(left+1)+11, "more than 250 levels")
}

func TestWhatASegmentUsesCannotBeDropped(t *testing.T) {
	db := shop(t)
	write(t, db, Drop{"best"}, Save{"base", "all()"}, did("1", "view", "2026-01-01"))
	for expression, used := range map[string]string{
		"NOT VIP": "vip", "any('v*')": "vip", "all('v?p')": "vip", "exactly(1, 'vi*')": "vip", "atleast(1, @base)": "@base",
		"age > 1 XOR vip": "age", "age IN (1) OR vip": "age", "age BETWEEN 1 AND 2 AND vip": "age", "age IS NULL": "age",
		"city LIKE 'a'": "city", "near(home, 0, 0, 1 m)": "home", "anniversary(born) ON TODAY": "born", "born ON TODAY": "born",
		"sum(buy) > 1": "buy", "last(buy) < TODAY": "buy", "last(buy) < last(view)": "view", "last(view) < last(buy)": "view",
	} {
		write(t, db, Save{"user", expression}, tagged("spare"))
		refuse(t, db, ErrConflict, "the saved segment @user uses it", Drop{used})
		write(t, db, Drop{"spare"})
	}

	// That holds while the segment is broken, too.
	write(t, db, Save{"user", "opt_in AND vip"}, given("1", "opt_in", "maybe"))
	wantMistake(t, db, "@user", 1, "in @user: opt_in is not a yes/no attribute")
	refuse(t, db, ErrConflict, "@user", Drop{"vip"})
	write(t, db, Drop{"@user"}, Drop{"vip"})
	wantIDs(t, db, "all()", "1 2 a7")
}

// nosyContext acts whenever the work that it was given to asks whether to stop.
type nosyContext struct {
	context.Context
	asked func()
}

func (c nosyContext) Err() error {
	c.asked()
	return nil
}

func TestWritesGoOnWhileASegmentIsPlanned(t *testing.T) {
	db, asked := openWith(t, tagged("vip", "1")), 0
	ctx := nosyContext{t.Context(), func() {
		asked++
		write(t, db, tagged("vip", "2")) // would never return if the applier were planning
	}}
	_, err := db.Write(ctx, Save{"s", "vip"})
	if must(t, err); asked <= 2 { // queueing asks twice
		t.Error("planning never asked")
	}
}
