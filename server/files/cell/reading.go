package cell

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/throngdb/throng/engine/value"
)

// Reading is how the cells of one column are read.
type Reading struct {
	Kind  Kind
	Mark  Mark
	Order Order
	// Strict refuses what is more likely a code than a number or a date, such as 007.
	Strict bool
	// UTC is set if that is the zone of a time which names none.
	UTC bool
	// currency is the only one that the column may have.
	currency string
	// ranksBy is what a Rank column holds: Number, Date or, if Unknown, times of day.
	ranksBy Kind
}

var (
	errNotUTF8     = errors.New("this text is not UTF-8")
	errLongText    = fmt.Errorf("a text may have %d KiB", value.MaxTextBytes>>10)
	errNoValues    = errors.New("the column was empty when the file was first read")
	errPointNumber = fmt.Errorf("this is not a number with a decimal point and up to %d digits", value.MaxDigits)
	errCommaNumber = fmt.Errorf("this is not a number with a decimal comma and up to %d digits", value.MaxDigits)
	errCode        = errors.New("this looks like a code, which would not come back as it is written")
	errCurrency    = errors.New("this is in another currency than the rows before it")
	errSerialDay   = errors.New("this looks like a spreadsheet's day number; give the column a date format and save it again")
	errNotClock    = errors.New("this is not a time of day")
	errNotPlace    = errors.New(`this is not "latitude,longitude"`)
	errNotDegrees  = errors.New("this is not a number of degrees")
	errNotTime     = [...]error{
		0:   errors.New("this is not a date or a time, such as 2026-09-12 18:30"),
		DMY: errors.New("this is not a date or a time, with the day before the month"),
		MDY: errors.New("this is not a date or a time, with the month before the day"),
		YMD: errors.New("this is not a date or a time, with the year first"),
	}
)

// Read sets v to a cell's value. That of a Rank column is a number.
func (r *Reading) Read(v *Value, text []byte, origin Origin) (err error) {
	if v.Missing = len(text) == 0 || r.Kind != Text && IsNullWord(text); v.Missing {
		return nil
	}
	if r.Kind != Text && IsSheetError(text) {
		return ErrSheetError
	}
	switch r.Kind {
	case Text:
		v.Text = text
		return checkText(text)
	case Number:
		v.Number, err = r.number(text, origin)
	case Date:
		v.Time, _, err = r.time(text)
	case Location:
		var ok bool
		if v.Point, ok = value.ParsePoint(string(text)); !ok {
			return errNotPlace
		}
		return v.Point.Check()
	case Rank:
		v.Number, err = r.rank(text, origin)
	default:
		return errNoValues
	}
	return err
}

func checkText(text []byte) error {
	switch {
	case len(text) > value.MaxTextBytes:
		return errLongText
	case !utf8.Valid(text):
		return errNotUTF8
	}
	return nil
}

func (r *Reading) number(text []byte, origin Origin) (value.Number, error) {
	mark := Point
	if r.Mark == Comma && origin != TypedNumber {
		mark = Comma
	}
	var n number
	switch ok := n.parse(text, mark); {
	case !ok && mark == Comma:
		return n.Number, errCommaNumber
	case !ok:
		return n.Number, errPointNumber
	case n.code && r.Strict:
		return n.Number, errCode
	case n.unit != nil && string(n.unit) != r.currency:
		return n.Number, errCurrency
	}
	return n.Number, nil
}

func (r *Reading) time(text []byte) (_ value.Time, micros int, _ error) {
	var m moment
	switch ok := m.parse(text, max(r.Order, DMY)); {
	case !ok && digitRun(text) == 5:
		return m.Time, 0, errSerialDay
	case !ok:
		return m.Time, 0, errNotTime[r.Order]
	case m.code && r.Strict:
		return m.Time, 0, errCode
	case r.UTC && m.Form == value.LocalTime:
		m.Form = value.Instant
	}
	return m.Time, m.micros, nil
}

// rank keeps the fractions of a second, which may be all that tells rows apart.
func (r *Reading) rank(text []byte, origin Origin) (value.Number, error) {
	switch r.ranksBy {
	case Number:
		return r.number(text, origin)
	case Date:
		t, micros, err := r.time(text)
		return value.Number{Mantissa: t.Seconds*1e6 + int64(micros)}, err
	}
	c, ok := parseClock(text)
	if !ok {
		return value.Number{}, errNotClock
	}
	return value.Number{Mantissa: int64(c.seconds)*1e6 + int64(c.micros)}, nil
}

// Degrees reads a latitude or a longitude. Those have no thousands, so either
// mark is the decimal one.
func Degrees(text []byte) (float64, error) {
	if IsSheetError(text) {
		return 0, ErrSheetError
	}
	text = bytes.TrimSuffix(text, []byte("°"))
	mark := Point
	if bytes.IndexByte(text, ',') >= 0 {
		mark = Comma
	}
	var n number
	if !n.parse(text, mark) || n.unit != nil || n.percent {
		return 0, errNotDegrees
	}
	spelled := append(strconv.AppendInt(make([]byte, 0, 32), n.Mantissa, 10), 'e')
	degrees, err := strconv.ParseFloat(string(strconv.AppendInt(spelled, int64(-n.Scale), 10)), 64)
	if err != nil {
		return 0, errNotDegrees
	}
	return degrees, nil
}
