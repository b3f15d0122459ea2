package load

import (
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/server/files/cell"
	"github.com/throngdb/throng/server/files/table"
	"github.com/throngdb/throng/server/files/where"
)

// field is one use of a column. A column may have several, each read its own way.
type field struct {
	name  string
	index int // in plan.fields
	// clock is the column of the time of day that goes with this date.
	clock   *field
	survey  cell.Survey
	reading cell.Reading
	// stored is set if the kind is that of an attribute that exists.
	stored bool
}

// plan lists the fields that a job reads, by what they are for.
type plan struct {
	job    *Job
	db     database
	fields []*field

	attributes, latest []*field
	locations          [][2]*field

	event, time, distinct, by *field
	amount                    []*field

	filtered []*field
	test     where.Test
	tested   []cell.Value

	// firstFile is the one that says which columns become attributes.
	firstFile string
	joined    []byte
}

func newPlan(job *Job, db database) *plan {
	p := &plan{job: job, db: db}
	for _, name := range job.Columns {
		p.addAttribute(name)
	}
	for _, l := range job.Locations {
		p.locations = append(p.locations, [2]*field{p.add(l.Latitude, cell.Text), p.add(l.Longitude, cell.Text)})
	}
	for _, name := range job.Latest {
		p.latest = append(p.latest, p.add(name, cell.Rank))
	}
	p.event, p.distinct, p.by = p.add(job.EventColumn, cell.Text), p.add(job.Distinct, cell.Text), p.add(job.By, cell.Text)
	if job.Time != nil {
		if p.time = p.add(job.Time[0], cell.Date); len(job.Time) > 1 {
			p.time.clock = p.add(job.Time[1], cell.Text)
		}
	}
	for _, name := range job.Amount {
		p.amount = append(p.amount, p.add(name, cell.Number))
	}
	if job.Where != nil {
		for _, name := range job.Where.Columns {
			p.filtered = append(p.filtered, p.addFiltered(name))
		}
	}
	return p
}

// add returns nil for a column that was not named.
func (p *plan) add(name string, want cell.Kind) *field {
	if name == "" {
		return nil
	}
	f := &field{name: name, index: len(p.fields), survey: cell.Survey{Want: want, Mark: p.job.Decimal, Order: p.job.DateOrder}}
	p.fields = append(p.fields, f)
	return f
}

// addTyped reads a column as the type that the user gave, or else as the stored
// attribute's, or else as its cells suggest.
func (p *plan) addTyped(name string) *field {
	for column, kind := range p.job.Types {
		if sameColumn(column, name) {
			return p.add(name, kind)
		}
	}
	f := p.add(name, p.db.kinds[value.Fold(p.job.Prefix+name)])
	f.stored = f.survey.Want != cell.Unknown
	// Tomorrow's file may hold 01234, where yesterday's had only numbers.
	f.survey.Strict = f.survey.Want == cell.Number
	return f
}

func (p *plan) addAttribute(name string) { p.attributes = append(p.attributes, p.addTyped(name)) }

// addFiltered reads an event's time or amount as the event does.
func (p *plan) addFiltered(name string) *field {
	for _, f := range append([]*field{p.time}, p.amount...) {
		if f != nil && sameColumn(f.name, name) {
			return f
		}
	}
	return p.addTyped(name)
}

func sameColumn(a, b string) bool { return table.ColumnKey(a) == table.ColumnKey(b) }
