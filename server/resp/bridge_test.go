package resp_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/keys"
)

func (s throng) write(t *testing.T, changes ...engine.Change) {
	t.Helper()
	_, err := s.db.Write(t.Context(), changes...)
	check(t, err)
}

func (s throng) adopt(t *testing.T, a keys.Adoption) {
	t.Helper()
	var mistake error
	err := s.db.UpdateKeys(func(tx *keys.Tx) { _, mistake = tx.Adopt(a) })
	check(t, errors.Join(err, mistake))
}

func TestEveryTagIsAKey(t *testing.T) {
	t.Parallel()
	s := startThrong(t)
	c := s.dial(t)
	s.write(t, engine.Add{Tag: "vip", IDs: []string{"1", "9"}, Create: true}, engine.Add{Tag: "mail", IDs: []string{"1", "a@b"}, Create: true})
	c.script(`
		GET vip -> "@@"
		SETBIT vip 20 1 -> :0
		SEG.IDS "vip AND NOT mail" 0 9 -> *["0" *["9" "20"]]
		BITCOUNT mail -> :2
		SETBIT mail 1 0 -> :1
		GET mail -> -ERR the tag 'mail' holds IDs that are not integers below 2^32...
		BITOP OR x mail -> -ERR the tag 'mail' holds IDs...
		RENAME mail x -> -ERR the tag 'mail' holds IDs...
		RENAME mail tag:mail -> +OK
		SEG.IDS tag:mail 0 9 -> *["0" *["a@b"]]
		INCR tag:counter -> :1
		PFADD tag:sketch a -> :1
		SEG.COUNT all() -> :4
		WATCH vip -> +OK`)
	s.write(t, engine.Add{Tag: "vip", IDs: []string{"100"}}, engine.Save{Name: "best", Expression: "vip"})
	c.script(`
		MULTI -> +OK
		EXEC -> *-1
		STRLEN vip -> :13
		FLUSHALL -> -ERR the database holds more than keys ("best" is a saved segment), so it is not flushed`)
	c.send([]string{"SEG.IDS", "vip", "0", "3"})
	c.script("SEG.IDS vip " + c.read().items[0].text + ` 3 -> *["0" *["100"]]`)
	c.script("DEL vip -> :1\nSEG.COUNT @best -> -ERR line 1, column 1: in @best: unknown name...")
}

func TestBitOperationsInventNobody(t *testing.T) {
	t.Parallel()
	s := startThrong(t)
	c := s.dial(t)
	c.script(`
		SETBIT tag:a 1 1 -> :0
		SETBIT tag:b 2 1 -> :0
		BITOP NOT tag:not_a tag:a -> :1
		BITCOUNT tag:not_a -> :7
		SEG.COUNT all() -> :2
		SEG.COUNT tag:not_a -> :1
		SEG.COUNT "NOT tag:not_a" -> :1
		SEG.COUNT "any('tag:not*') OR tag:a" -> :2
		BITOP NOT temporary tag:b -> :1
		RENAME temporary tag:not_b -> +OK
		SEG.IDS "tag:not_a XOR tag:not_b" 0 9 -> *["0" *["1" "2"]]
		SETBIT tag:not_a 5 1 -> :1
		SEG.IDS "tag:not_a AND tag:not_b" 0 9 -> *["0" *["5"]]`)
	s.write(t, engine.Add{Tag: "tag:not_a", IDs: []string{"50"}}, engine.Pin{Tag: "tag:not_a", Layout: engine.Dense})
	c.script(`SEG.IDS tag:not_a 0 9 -> *["0" *["2" "5" "50"]]`)
	for name := range s.db.Current().Names("") {
		if name.Name == "tag:not_a" && name.Users != 3 {
			t.Errorf("the tag is listed with %d users", name.Users)
		}
	}
}

func TestAdoptingTags(t *testing.T) {
	t.Parallel()
	s := startThrong(t)
	c := s.dial(t)
	c.script(`
		SETBIT dau:1 7 1 -> :0
		SEG.COUNT all() -> :0
		SEG.COUNT dau:1 -> -ERR line 1, column 1: "dau:1" is a Redis key but not a tag; if its offsets are user IDs, run: throng adopt 'dau:1'`)
	_, err := s.db.Write(t.Context(), engine.Add{Tag: "dau:1", IDs: []string{"1"}, Create: true})
	if !errors.Is(err, engine.ErrConflict) || !strings.Contains(err.Error(), "throng adopt") {
		t.Errorf("making a tag over a key gives %v", err)
	}
	s.adopt(t, keys.Adoption{Pattern: "dau:*", Kind: engine.Tag})
	c.script(`
		SET dau:2 "\x80" -> +OK
		SEG.IDS "dau:1 OR dau:2" 0 9 -> *["0" *["0" "7"]]
		DBSIZE -> :2`)
}

func TestCountersAndSketchesAreNoTags(t *testing.T) {
	t.Parallel()
	s := startThrong(t)
	c := s.dial(t)
	c.script(`
		SETBIT dau:1 1 1 -> :0
		SETBIT dau:1 2 1 -> :0
		SETBIT tag:other 4 1 -> :0
		PFADD dau:adopted a b -> :1
		PFADD draft a b -> :1`)
	s.adopt(t, keys.Adoption{Pattern: "dau:*", Kind: engine.Tag})
	c.script(`
		PFADD dau:new a b -> :1
		RENAME draft dau:renamed -> +OK
		INCRBY dau:total 9 -> :9
		SEG.IDS "any('dau:*')" 0 9 -> *["0" *["1" "2"]]`)
	_, err := s.db.Erase(t.Context(), []string{"1", "2"})
	check(t, err)
	c.script(`
		PFCOUNT dau:adopted dau:new dau:renamed -> :2
		INCR dau:total -> :10
		INCR dau:later -> :1
		GET dau:later -> "1"`)
}

func TestAnErasedMemberIsNotCountedAsAdded(t *testing.T) {
	t.Parallel()
	s := startThrong(t)
	s.adopt(t, keys.Adoption{Pattern: "riders", Kind: engine.LocationAttribute, Name: "position"})
	_, err := s.db.Erase(t.Context(), []string{"ann"})
	check(t, err)
	s.dial(t).script("GEOADD riders 1 1 ann 2 2 bob -> :1\nZCARD riders -> :1")
}

func TestAdoptingDaysAndLocations(t *testing.T) {
	t.Parallel()
	s := startThrong(t)
	c := s.dial(t)
	c.script("SETBIT sign:20260901 1 1 -> :0\nSETBIT sign:20261399 3 1 -> :0\nGEOADD riders 13.4 52.5 7 2.35 48.85 ann -> :2")
	s.adopt(t, keys.Adoption{Pattern: "sign:{YYYYMMDD}", Kind: engine.Event, Name: "sign"})
	s.adopt(t, keys.Adoption{Pattern: "riders", Kind: engine.LocationAttribute, Name: "position"})
	c.script(`
		SETBIT sign:20260902 1 1 -> :0
		SETBIT sign:20260902 2 1 -> :0
		SEG.IDS "days(sign) = 2" 0 9 -> *["0" *["1"]]
		SEG.IDS "sign ON 2026-09-02" 0 9 -> *["0" *["1" "2"]]
		DEL sign:20260902 -> :1
		SEG.IDS sign 0 9 -> *["0" *["1"]]
		BITOP NOT sign:20260903 sign:20260901 -> :1
		SEG.IDS "sign ON 2026-09-03" 0 9 -> *["0" *["2" "7"]]
		SEG.IDS "near(position, 52.5, 13.4, 1 km)" 0 9 -> *["0" *["7"]]
		GEOADD riders 13.401 52.5 ann -> :0
		ZREM riders 7 -> :1
		SEG.IDS "near(position, 52.5, 13.4, 1 km)" 0 9 -> *["0" *["ann"]]
		DEL riders -> :1
		SEG.COUNT "position IS NOT NULL" -> :0`)
}
