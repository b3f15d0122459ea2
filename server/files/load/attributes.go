package load

import (
	"fmt"

	"github.com/throngdb/throng/engine/value"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files/cell"
	"github.com/throngdb/throng/server/files/table"
)

// attributeBatches gathers rows of attributes. A message lists integer IDs
// before text IDs, so each sort has a batch of its own.
type attributeBatches struct {
	// row holds the attributes, then the locations, then the ranks.
	row   []cell.Value
	sorts [2]attributeBatch
}

type attributeBatch struct {
	users   batch
	columns []columnBatch
}

func (l *loader) startAttributes() error {
	var columns []columnBatch
	for _, f := range l.plan.attributes {
		columns = append(columns, columnBatch{name: f.name, kind: f.reading.Kind})
	}
	for _, location := range l.Locations {
		columns = append(columns, columnBatch{name: location.Name, kind: cell.Location})
		l.summary.Columns = append(l.summary.Columns, ColumnSummary{Name: location.Name, Type: cell.Location.String()})
	}
	seen := map[string]bool{}
	for i, c := range columns {
		name, err := l.fullName(c.name)
		if err != nil {
			return fmt.Errorf("%s: column %s: %w", l.plan.firstFile, table.Quote(c.name), err)
		}
		if seen[value.Fold(name)] {
			return fmt.Errorf("%s: two columns are called %s; rename one, or choose others with --columns", l.plan.firstFile, table.Quote(c.name))
		}
		columns[i].name, seen[value.Fold(name)] = name, true
	}
	l.summary.Attributes = uint64(len(columns))
	for _, f := range l.plan.latest {
		columns = append(columns, columnBatch{name: f.name, kind: cell.Rank})
	}
	l.attributes = &attributeBatches{row: make([]cell.Value, len(columns))}
	for i := range l.attributes.sorts {
		l.attributes.sorts[i].columns = append([]columnBatch(nil), columns...)
	}
	return nil
}

func (t *tableLoader) addAttributes(u user) error {
	p, row := t.plan, t.attributes.row
	for i, f := range p.attributes {
		if err := t.read(f, &row[i]); err != nil {
			return err
		}
	}
	for i, pair := range p.locations {
		if err := t.readPoint(pair, &row[len(p.attributes)+i]); err != nil {
			return err
		}
	}
	for i, f := range p.latest {
		if err := t.read(f, &row[len(row)-len(p.latest)+i]); err != nil {
			return err
		}
	}
	b := &t.attributes.sorts[u.sort()]
	b.users.add(u)
	for i := range row {
		b.users.bytes += b.columns[i].add(&row[i], &t.arena)
	}
	if b.users.bytes < messageBytes {
		return nil
	}
	return t.emit(b.take(len(p.latest)))
}

func (l *loader) flushAttributes() error {
	for i := range l.attributes.sorts {
		if err := l.emit(l.attributes.sorts[i].take(len(l.Latest))); err != nil {
			return err
		}
	}
	return nil
}

// take gives the rows away as a message. The last few columns are the ranks.
func (b *attributeBatch) take(ranks int) *throngv1.ImportRequest {
	columns := make([]*throngv1.Column, len(b.columns))
	for i := range columns {
		columns[i] = b.columns[i].take()
	}
	attributes := len(columns) - ranks
	rows := &throngv1.TableRows{Ids: b.users.takeIDs(), Columns: columns[:attributes], Order: columns[attributes:]}
	return &throngv1.ImportRequest{Part: &throngv1.ImportRequest_TableRows{TableRows: rows}}
}
