package export

import (
	"slices"
	"strings"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
)

// rowWriter writes users to one file. An ID is text in every format, so that
// a file's schema does not depend on who is in the segment that night.
type rowWriter interface {
	write(rows) error
	close() error
}

// newRowWriter returns nil for a bitmap, whose bytes come ready from the service.
func newRowWriter(job *Job, fields []field, out *output, guarded *uint64) rowWriter {
	switch {
	case job.Format.IsBitmap():
		return nil
	case job.Format == files.Parquet:
		return newParquetWriter(out, fields)
	case job.Format == files.JSONL:
		return newJSONWriter(out.spooler, fields)
	case job.Format == files.Text:
		return newTextWriter(out.spooler, fields)
	case job.Raw:
		guarded = nil
	}
	return newCSVWriter(out.spooler, fields, guarded)
}

// field is a column of a file.
type field struct {
	name             string
	kind             throngv1.Kind
	digits, decimals int
	hasTimes         bool
	// required marks a field that is never missing.
	required bool
}

// fieldsOf returns the ID, the change and the columns, or an audience's addresses.
func (job *Job) fieldsOf(m *throngv1.ExportResponse) (fields []field) {
	add := func(f field) {
		for slices.ContainsFunc(fields, func(other field) bool { return other.name == f.name }) {
			f.name += "_"
		}
		fields = append(fields, f)
	}
	if job.Audience == nil {
		if add(field{name: "id", kind: throngv1.Kind_KIND_TEXT, required: true}); job.Changes != nil {
			add(field{name: "change", kind: throngv1.Kind_KIND_TEXT, required: true})
		}
	}
	for _, c := range m.GetColumns() {
		if !c.GetIsId() {
			add(field{name: c.GetName(), kind: c.GetKind(), digits: int(c.GetDigits()), decimals: int(c.GetDecimals()), hasTimes: c.GetHasTimes()})
		}
	}
	return fields
}

// rows is a batch with values for each field. The first field's are the
// integers and then the texts.
type rows struct {
	count    int
	integers []uint32
	texts    []string
	others   [][]string
}

func (job *Job) rowsOf(m *throngv1.ExportResponse) rows {
	r, columns := rows{integers: m.GetIds().GetIntegers(), texts: m.GetIds().GetTexts()}, m.GetColumns()
	if job.Audience != nil && len(columns) > 0 {
		r.texts, columns = columns[0].GetValues(), columns[1:]
	}
	r.count = len(r.integers) + len(r.texts)
	if job.Audience == nil && job.Changes != nil {
		change := strings.ToLower(strings.TrimPrefix(m.GetMovement().String(), "MOVEMENT_"))
		r.others = append(r.others, slices.Repeat([]string{change}, r.count))
	}
	for _, c := range columns {
		if !c.GetIsId() {
			r.others = append(r.others, c.GetValues())
		}
	}
	return r
}

// take removes the first n rows, and returns them.
func (r *rows) take(n int) rows {
	i := min(n, len(r.integers))
	first := rows{count: n, integers: r.integers[:i], texts: r.texts[:n-i]}
	r.count, r.integers, r.texts = r.count-n, r.integers[i:], r.texts[n-i:]
	for c, values := range r.others {
		first.others, r.others[c] = append(first.others, values[:n]), values[n:]
	}
	return first
}

// textBytes returns the memory that the rows' texts take.
func (r *rows) textBytes() (n int) {
	const header = 16
	for _, texts := range append([][]string{r.texts}, r.others...) {
		for _, text := range texts {
			n += header + len(text)
		}
	}
	return n
}
