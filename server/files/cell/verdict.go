package cell

import "cmp"

// Verdict is what a survey comes to.
type Verdict struct {
	Reading
	// Remarks are what the user would not expect of the reading.
	Remarks []Remark
}

// Remark points out a trait of a column, with the first cell that has it.
type Remark struct {
	Trait Trait
	Sample
}

// Trait is something about a column that is worth saying.
type Trait uint8

// The traits.
const (
	// NotNumber and NotDate are the odd cells that made a column text.
	NotNumber Trait = iota
	NotDate
	// Code is a cell such as 007, and String a typed string such as "7", that
	// kept a column of numbers text.
	Code
	String
	// Percent is read as a fraction, Currency without its sign, and ShortYear
	// with a century.
	Percent
	Currency
	ShortYear
	// SheetError and NullWord are kept as they are spelled, in a column of text.
	SheetError
	NullWord
	// AmbiguousNumber and AmbiguousDate have no reading until the user gives one.
	AmbiguousNumber
	AmbiguousDate
	// AmbiguousYear is a date that may also start with its year.
	AmbiguousYear
)

// Conclude settles the reading. presumePoint takes 1.234 as a fraction in a
// column that has nothing else to go by.
func (s *Survey) Conclude(presumePoint bool) Verdict {
	v := Verdict{Kind: s.Want, Strict: s.strict(), currency: s.currency}
	holds := s.Want
	switch s.Want {
	case Unknown:
		v.Kind = s.infer(&v)
		holds = v.Kind
	case Rank:
		v.ranksBy = s.ranksBy()
		holds = v.ranksBy
	}
	switch holds {
	case Text:
		v.remark(SheetError, s.sheetErrors)
		v.remark(NullWord, s.nullWords)
	case Number:
		t := &s.numbers
		if v.Mark = s.mark(); v.Mark == 0 && (s.ambiguousComma || !presumePoint) {
			v.remark(AmbiguousNumber, t.ambiguous)
		}
		v.remark(Percent, s.percents)
		v.remark(Currency, s.currencies)
	case Date:
		if v.Order = s.order(); s.yearMayComeFirst {
			v.remark(AmbiguousYear, s.times.ambiguous)
		} else if v.Order == 0 {
			v.remark(AmbiguousDate, s.times.ambiguous)
		}
		v.remark(ShortYear, s.shortYears)
	}
	return v
}

func (v *Verdict) remark(trait Trait, cells count) {
	if cells.n > 0 {
		v.Remarks = append(v.Remarks, Remark{trait, cells.first})
	}
}

func (s *Survey) mark() Mark   { return cmp.Or(s.Mark, majority(&s.numbers, Point, Comma)) }
func (s *Survey) order() Order { return cmp.Or(s.Order, majority(&s.times, DMY, MDY)) }

// majority returns the reading that more cells need, or zero if none needs either.
func majority[T any](t *tally, first, second T) (none T) {
	switch {
	case t.only[1].n > t.only[0].n:
		return second
	case t.only[0].n > 0:
		return first
	}
	return none
}

// infer finds the kind that fits every cell, and says why if one nearly did.
func (s *Survey) infer(v *Verdict) Kind {
	numbers, times := &s.numbers, &s.times
	// What only the losing reading can take is as odd as what neither can.
	oddNumber := cmp.Or(numbers.odd, numbers.only[rivalOf(s.mark() != Comma)])
	oddTime := cmp.Or(times.odd, times.codes, times.only[rivalOf(s.order() != MDY)])
	switch {
	case s.values == 0 && !s.mayBeWords:
		return Unknown
	case s.values == 0:
	case oddNumber.n+numbers.codes.n+s.strings.n == 0:
		return Number
	case oddTime.n == 0:
		return Date
	case 2*times.fitting() >= s.values:
		v.remark(NotDate, oddTime)
	case 2*numbers.fitting() < s.values:
	case numbers.codes.n > 0:
		v.remark(Code, numbers.codes)
	case oddNumber.n > 0:
		v.remark(NotNumber, oddNumber)
	default:
		v.remark(String, s.strings)
	}
	return Text
}

// ranksBy takes digits as times where all of them are, so that seconds and
// milliseconds can be mixed.
func (s *Survey) ranksBy() Kind {
	switch numbers, times := s.numbers.fitting(), s.times.fitting(); {
	case s.clocks > max(numbers, times):
		return Unknown
	case numbers > times:
		return Number
	}
	return Date
}
