package cell

import (
	"bytes"
	"cmp"
)

// Place is where a cell is, for messages.
type Place struct {
	File, Unit string
	Line       int
}

// Sample is a cell that shows something about its column.
type Sample struct {
	Place
	Text string
}

// count is how many cells had some trait, and the first that did.
type count struct {
	n     uint64
	first Sample
}

func (c *count) add(text []byte, at *Place) {
	if c.n++; c.n == 1 {
		c.first = Sample{*at, string(text[:min(len(text), 100)])}
	}
}

// tally counts cells by how they fare under two rival readings: the two decimal
// marks, or the two orders of day and month.
type tally struct {
	// alike cells read the same under both, and ambiguous ones differently.
	alike     uint64
	ambiguous count
	only      [2]count
	// codes could be read but look like something else, and odd cells cannot.
	codes, odd count
}

func (t *tally) fitting() uint64 { return t.alike + t.ambiguous.n + t.only[0].n + t.only[1].n }

// hopeless is so far from fitting that further cells need not be tried.
func (t *tally) hopeless() bool { return t.odd.n > 1000 && t.odd.n > t.fitting() }

// Survey gathers what all the cells of a column have in common.
type Survey struct {
	// Want is the kind that the column must have, or Unknown to find one.
	Want Kind
	// Strict is as in Reading. It is implied while the kind is Unknown.
	Strict bool
	// Mark and Order are what the user has said, if anything.
	Mark  Mark
	Order Order

	values, clocks uint64
	numbers, times tally
	// mayBeWords is set by an NA or a None, which can be real values.
	mayBeWords bool
	// strings hold a number, in a format that could have stored it as one.
	strings                          count
	percents, currencies, shortYears count
	sheetErrors, nullWords           count
	currency                         string
	ambiguousComma, yearMayComeFirst bool
}

// See takes in one cell.
func (s *Survey) See(text []byte, origin Origin, at *Place) {
	if IsSheetError(text) { // It says nothing of what the formula would have given.
		s.sheetErrors.add(text, at)
		return
	}
	if IsNullWord(text) {
		s.nullWords.add(text, at)
		s.mayBeWords = s.mayBeWords || bytes.EqualFold(text, []byte("NA")) || bytes.EqualFold(text, []byte("None"))
		return
	}
	if len(text) == 0 || s.Want == Text || s.Want == Location {
		return
	}
	s.values++
	if s.Want == Number || s.Want != Date && !s.numbers.hopeless() {
		s.seeNumber(text, origin, at)
	}
	if s.Want == Date || s.Want != Number && !s.times.hopeless() {
		s.seeTime(text, at)
	}
	if s.Want == Rank {
		if _, ok := parseClock(text); ok {
			s.clocks++
		}
	}
}

func (s *Survey) strict() bool { return s.Strict || s.Want == Unknown }

func (s *Survey) seeNumber(text []byte, origin Origin, at *Place) {
	var n number
	t, rival := &s.numbers, 0
	ok := n.parse(text, Point)
	if !ok && origin != TypedNumber {
		ok, rival = n.parse(text, Comma), 1
	}
	if ok && n.unit != nil {
		if s.currencies.add(text, at); s.currency == "" {
			s.currency = string(n.unit)
		}
		ok = s.currency == string(n.unit)
	}
	switch {
	case !ok:
		t.odd.add(text, at)
		return
	case n.code && s.strict():
		t.codes.add(text, at)
	case !n.marked || origin == TypedNumber:
		t.alike++
	case n.ambiguous:
		t.ambiguous.add(text, at)
		s.ambiguousComma = s.ambiguousComma || bytes.IndexByte(text, ',') >= 0
	default:
		t.only[rival].add(text, at)
	}
	if n.percent {
		s.percents.add(text, at)
	}
	if origin == TypedText {
		s.strings.add(text, at)
	}
}

func (s *Survey) seeTime(text []byte, at *Place) {
	var m, other moment
	t, order := &s.times, cmp.Or(s.Order, DMY)
	ok, otherOK := m.parse(text, order), false
	if s.Order == 0 && m.ordered {
		if otherOK = other.parse(text, MDY); !ok {
			m = other
		}
	}
	switch {
	case !ok && !otherOK:
		t.odd.add(text, at)
		return
	case m.code && s.strict():
		t.codes.add(text, at)
	case s.Order != 0 || !m.ordered:
		t.alike++
	case m.yearUnsure:
		t.ambiguous.add(text, at)
		s.yearMayComeFirst = true
	case !ok:
		t.only[1].add(text, at)
	case !otherOK:
		t.only[0].add(text, at)
	case m.Time == other.Time:
		t.alike++
	default:
		t.ambiguous.add(text, at)
	}
	if m.shortYear {
		s.shortYears.add(text, at)
	}
}

// Shows reports whether some number in the column can only have that mark.
func (s *Survey) Shows(mark Mark) bool {
	return s.numbers.only[rivalOf(mark == Comma)].n > 0 && 2*s.numbers.fitting() > s.values
}

func rivalOf(second bool) int {
	if second {
		return 1
	}
	return 0
}
