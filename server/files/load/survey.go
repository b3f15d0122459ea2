package load

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/cell"
	"github.com/throngdb/throng/server/files/table"
)

// surveyedFile is what the first pass leaves for the second.
type surveyedFile struct {
	// columns has the column of each of the plan's fields.
	columns   []int
	unnamed   []int
	delimiter table.Delimiter
	// hasWords is set if some ID is plainly a word.
	hasWords bool
}

// survey is the first pass. It settles the plan, and readies the batches.
func (l *loader) survey(ctx context.Context, sources []files.Source, surveyed []surveyedFile) error {
	if err := l.eachFile(ctx, sources, func(i int, in *files.Input) error { return l.surveyFile(in, &surveyed[i]) }); err != nil {
		return err
	}
	if err := cmp.Or(l.checkTypes(), l.conclude(surveyed), l.plan.compileFilter()); err != nil {
		return err
	}
	switch l.Mode() {
	case Attributes:
		return l.startAttributes()
	case Events:
		l.events = &eventBatches{}
	}
	return nil
}

func (l *loader) surveyFile(in *files.Input, file *surveyedFile) error {
	reader, err := table.NewReader(in, l.Table)
	if err != nil {
		return err
	}
	defer reader.Close()
	if len(reader.Columns) == 0 {
		return nil
	}
	file.delimiter = reader.Delimiter
	// Bad rows that are skipped get counted in the second pass.
	t := &tableLoader{loader: l, reader: reader, file: &FileSummary{}}
	b := &binding{plan: l.plan, reader: reader, file: file, name: in.Name}
	if err := t.findColumns(); err != nil {
		return err
	}
	if err := b.bindNamed(t.id); err != nil {
		return err
	}
	at := &cell.Place{File: in.Name, Unit: reader.Unit}
	err = t.eachRow(func(cells [][]byte) error {
		if hasID, err := t.surveyID(cells, file); !hasID {
			return err
		}
		if err := b.bindOthers(); err != nil {
			return err
		}
		t.cells, t.columns, at.Line = cells, file.columns, reader.Line()
		for _, f := range l.plan.fields {
			text, origin := t.cell(f)
			f.survey.See(text, origin, at)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return cmp.Or(b.bindOthers(), b.finish())
}

// surveyID keeps the rows without a user, such as totals, from having a say.
func (t *tableLoader) surveyID(cells [][]byte, file *surveyedFile) (hasID bool, err error) {
	if t.id == noColumn || files.Digits(cells[t.id]) {
		return true, nil
	}
	id := cells[t.id]
	if len(id) == 0 {
		return false, nil
	}
	if id, err = t.cleanID(id); err != nil {
		return false, err
	}
	file.hasWords = file.hasWords || isWord(id) && (t.Table.Raw || !cell.IsNullWord(id))
	return true, nil
}

// checkTypes refuses a type that would have no effect, which is likely a typo.
func (l *loader) checkTypes() error {
	p := l.plan
	for column, kind := range l.Types {
		named := func(f *field) bool { return sameColumn(f.name, column) && f.survey.Want == kind }
		isID := kind == cell.Text && sameColumn(column, l.IDColumn) // which is always text
		if p.firstFile != "" && !isID && !slices.ContainsFunc(p.fields, named) {
			return fmt.Errorf("--type names %s, which is not among the columns that this import can read as %v", table.Quote(column), kind)
		}
	}
	return nil
}

// conclude gives each field its reading, and describes those to the user.
func (l *loader) conclude(surveyed []surveyedFile) error {
	p := l.plan
	presumePoint := p.presumesPoint(surveyed)
	described := map[string]bool{}
	for _, f := range slices.Concat(p.attributes, []*field{p.time}, p.amount, p.fields) {
		if f == nil {
			continue
		}
		verdict := f.survey.Conclude(presumePoint)
		f.reading = verdict.Reading
		notes, err := explain(f.name, verdict.Remarks)
		if err != nil {
			return err
		}
		if f == p.time && (namesUTC(f.name) || f.clock != nil && namesUTC(f.clock.name)) {
			f.reading.UTC, notes = true, append(notes, utcNote)
		}
		shown := slices.Contains(p.attributes, f) || f.survey.Want != cell.Text && f.survey.Want != cell.Rank
		if key := table.ColumnKey(f.name); shown && !described[key] {
			described[key] = true
			l.summary.Columns = append(l.summary.Columns, ColumnSummary{f.name, verdict.Kind.String(), notes})
		}
	}
	return nil
}

// presumesPoint says whether 1.234 is a fraction where its column cannot tell.
// Commas between cells speak for that, and so do other columns; semicolons and
// decimal commas anywhere speak against it.
func (p *plan) presumesPoint(surveyed []surveyedFile) bool {
	shown := func(mark cell.Mark) bool {
		return slices.ContainsFunc(p.fields, func(f *field) bool { return f.survey.Shows(mark) })
	}
	for _, file := range surveyed {
		if file.delimiter == ';' || file.columns != nil && file.delimiter != ',' && !shown(cell.Point) {
			return false
		}
	}
	return !shown(cell.Comma)
}

func (p *plan) compileFilter() (err error) {
	if p.job.Where == nil {
		return nil
	}
	kinds := make([]cell.Kind, len(p.filtered))
	for i, f := range p.filtered {
		kinds[i] = f.reading.Kind
	}
	p.tested = make([]cell.Value, len(kinds))
	if p.test, err = p.job.Where.Compile(kinds, time.Now().In(cmp.Or(p.db.zone, time.UTC))); err != nil {
		return fmt.Errorf("--where: %w", err)
	}
	return nil
}
