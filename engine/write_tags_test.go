package engine

import (
	"fmt"
	"testing"
)

func TestTheLastChangeToATagWinsWithinAWrite(t *testing.T) {
	dir := t.TempDir()
	db := openIn(t, dir, 0)
	write(t, db,
		tagged("t", "1", "2", "ann"), Remove{"T", []string{"2", "3", "nobody"}}, Add{Tag: "T", IDs: []string{"3", "4"}},
		tagged("T", "5"), Remove{"T", []string{"1"}}, // the spelling now has a tag of its own
		tagged("gone", "6"), Drop{"gone"}, tagged("gone", "7"), Remove{"t", []string{"4", "ann"}}, tagged("t", "ann"))
	refuse(t, db, ErrUnknownName, "typo", tagged("t", "8"), Remove{"typo", []string{"8"}})
	for range 2 {
		wantIDs(t, db, "t", "1 3 ann")
		wantIDs(t, db, "T", "5")
		wantIDs(t, db, "gone", "7")
		wantIDs(t, db, "all()", "1 2 3 4 5 6 7 ann")
		halt(t, db)
		db = openIn(t, dir, 0)
	}
}

func TestAWriteMayHaveMoreChangesThanAreGatheredAtOnce(t *testing.T) {
	const users = maxGathered/2 + 100
	var changes []Change
	for i := range users {
		changes = append(changes, tagged("t", fmt.Sprint(i)))
	}
	for i := range users {
		changes = append(changes, Remove{"t", []string{fmt.Sprint(i | 1)}})
	}
	v := openWith(t, changes...).Current()
	wantCount(t, v, "t", users/2)
	wantCount(t, v, "all()", users)
}
