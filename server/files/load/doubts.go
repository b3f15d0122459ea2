package load

import (
	"github.com/throngdb/throng/server/files/cell"
	"github.com/throngdb/throng/server/files/table"
)

// doubts holds back the rows that mean one thing among numbers or keys and another
// among words: the word that opens a list (a header, or a user) and IDs such as
// NULL (missing, or a user). Only the whole file can tell. If it is surveyed
// first, words is set from the start and no row that is held comes back.
type doubts struct {
	// words is set once the file has had an ID that is plainly a word. Below a
	// lead, anything but a number counts as one.
	words  bool
	lead   string
	rows   []doubtfulRow
	counts map[doubtfulRow]uint64
}

type doubtfulRow struct{ id, tags string }

func (d *doubts) hold(row doubtfulRow) {
	if d.counts == nil {
		d.counts = map[doubtfulRow]uint64{}
	}
	if d.counts[row]++; d.counts[row] == 1 {
		d.rows = append(d.rows, row)
	}
}

func (t *tableLoader) doubtLead() {
	if t.doubts.lead = t.reader.Lead; t.doubts.lead != "" {
		t.doubts.hold(doubtfulRow{id: t.doubts.lead})
	}
}

// weighDoubts holds a doubtful row back. The first ID that is plainly a word
// shows that the rows held so far were users.
func (t *tableLoader) weighDoubts(id, tags []byte) (held bool, err error) {
	d := &t.doubts
	switch {
	case d.words, isInteger(id):
		return false, nil
	case string(id) == d.lead, cell.IsNullWord(id) && !t.Table.Raw:
		d.hold(doubtfulRow{string(id), string(tags)})
		return true, nil
	case d.lead == "" && !isWord(id):
		return false, nil
	}
	d.words = true
	leadLine := t.reader.HeaderLine
	if d.lead != "" {
		t.reader.HeaderLine = 0
	}
	for _, row := range d.rows {
		u, err := t.arena.user([]byte(row.id))
		if err != nil {
			return false, &table.RowError{Unit: t.reader.Unit, Line: leadLine, Value: row.id, Cause: err}
		}
		for range d.counts[row] {
			if err := t.addUser(u, []byte(row.tags)); err != nil {
				return false, err
			}
		}
	}
	d.rows = nil
	return false, nil
}

// dismissDoubts accounts for the rows that are still held at the end.
func (t *tableLoader) dismissDoubts() {
	for _, row := range t.doubts.rows {
		if n := t.doubts.counts[row]; row.id == t.doubts.lead {
			t.file.Columns = []string{row.id}
			t.file.RepeatedHeaders += n - 1
		} else {
			t.file.WithoutID += n
		}
	}
}
