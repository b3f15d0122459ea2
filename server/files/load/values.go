package load

import (
	"errors"
	"fmt"

	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/server/files/cell"
)

// text returns a field's cell in the current row.
func (t *tableLoader) text(f *field) []byte {
	// A row of JSON Lines may come before the first that has the column.
	if column := t.columns[f.index]; uint(column) < uint(len(t.cells)) {
		return t.cells[column]
	}
	return nil
}

// cell also joins a date with its time of day.
func (t *tableLoader) cell(f *field) ([]byte, cell.Origin) {
	text := t.text(f)
	if len(text) == 0 {
		return nil, cell.Untyped
	}
	if f.clock != nil {
		if clock := t.text(f.clock); len(clock) > 0 && !cell.IsNullWord(clock) {
			t.plan.joined = append(append(append(t.plan.joined[:0], text...), ' '), clock...)
			return t.plan.joined, cell.Untyped
		}
	}
	return text, t.reader.Origin(t.columns[f.index])
}

// read sets v to a field's value in the current row.
func (t *tableLoader) read(f *field, v *cell.Value) error {
	text, origin := t.cell(f)
	err := f.reading.Read(v, text, origin)
	if err == nil {
		return nil
	}
	if f.stored && !errors.Is(err, cell.ErrSheetError) {
		err = fmt.Errorf("%w, and the stored attribute is of type %v; to change that, drop it first", err, f.reading.Kind)
	}
	return t.fault(f, err)
}

func (t *tableLoader) fault(f *field, cause error) error {
	fault := t.reader.Fault(t.columns[f.index], cause)
	text, _ := t.cell(f)
	fault.Value = string(text)
	return fault
}

// readPoint sets v to the place in a latitude's and a longitude's column.
func (t *tableLoader) readPoint(pair [2]*field, v *cell.Value) (err error) {
	missing := func(f *field) bool { return len(t.text(f)) == 0 || cell.IsNullWord(t.text(f)) }
	if v.Missing = missing(pair[0]) && missing(pair[1]); v.Missing {
		return nil
	}
	v.Point = value.Point{}
	for i, degrees := range [2]*float64{&v.Point.Lat, &v.Point.Lon} {
		if missing(pair[i]) {
			err = errors.New("a place needs both a latitude and a longitude")
		} else if *degrees, err = cell.Degrees(t.text(pair[i])); err == nil {
			err = v.Point.Check()
		}
		if err != nil {
			return t.fault(pair[i], err)
		}
	}
	return nil
}

// passes tests the current row against the filter, and counts one that fails.
func (t *tableLoader) passes() (bool, error) {
	p := t.plan
	for i, f := range p.filtered {
		if err := t.read(f, &p.tested[i]); err != nil {
			return false, err
		}
	}
	passes, err := p.test(p.tested)
	if err != nil {
		return false, fmt.Errorf("%s %d: --where: %w", t.reader.Unit, t.reader.Line(), err)
	}
	if !passes {
		t.file.Filtered++
	}
	return passes, nil
}
