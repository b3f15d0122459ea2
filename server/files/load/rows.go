package load

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/table"
)

const noColumn = -1

// tableLoader turns the rows of one file into users, with their tags,
// attributes or events.
type tableLoader struct {
	*loader
	reader  *table.Reader
	file    *FileSummary
	id, tag int // columns
	arena   arena
	doubts  doubts
	// columns says where the plan's fields are, if there is a plan.
	columns []int
	cells   [][]byte
	// These are reused from row to row.
	digits []byte
	tags   tagList
}

func (l *loader) readTable(in *files.Input, file *FileSummary, surveyed surveyedFile) error {
	reader, err := table.NewReader(in, l.Table)
	if err != nil {
		return err
	}
	defer reader.Close()
	t := &tableLoader{loader: l, reader: reader, file: file, columns: surveyed.columns}
	t.doubts.words = surveyed.hasWords
	t.doubtLead()
	if err := t.eachRow(t.addRow); err != nil {
		return err
	}
	file.describe(reader)
	t.dismissDoubts()
	return nil
}

// eachRow gives take every row, and skips or reports the bad ones.
func (t *tableLoader) eachRow(take func(cells [][]byte) error) error {
	if len(t.reader.Columns) == 0 {
		return nil
	}
	if err := t.findColumns(); err != nil {
		return err
	}
	short := t.mayTakePairs()
	for {
		if short {
			t.reader.TakePairs(t.takePairs)
		}
		cells, err := t.reader.Next()
		if err == nil {
			err = take(cells)
		}
		if err == nil {
			continue
		}
		if errors.Is(err, io.EOF) {
			return t.findColumns() // JSON Lines may have gained some.
		}
		bad, ok := errors.AsType[*table.RowError](err)
		if !ok || !t.SkipBad {
			return err
		}
		t.file.skipBad(bad)
	}
}

func (t *tableLoader) findColumns() (err error) {
	t.id, t.tag = noColumn, noColumn
	switch columns := t.reader.Columns; {
	case t.IDColumn != "":
		if t.id, err = t.reader.Column(t.IDColumn); err != nil {
			return err
		}
	case t.RowIDs:
	case len(columns) == 1:
		t.id = 0
	default:
		hint := ""
		if t.reader.Delimiter != 0 {
			hint = " (or, if each whole line is one ID, use --delimiter none)"
		}
		return fmt.Errorf("there are %d columns: %s; name the one with the IDs with --id%s", len(columns), table.QuoteAll(columns), hint)
	}
	if t.TagColumn != "" {
		t.tag, err = t.reader.Column(t.TagColumn)
	}
	return err
}

func (t *tableLoader) addRow(cells [][]byte) error {
	var id, tags []byte
	if t.plan != nil {
		t.cells = cells
	}
	if t.id == noColumn {
		t.rowID++
		t.digits = strconv.AppendUint(t.digits[:0], t.rowID, 10)
		id = t.digits
	} else {
		id = cells[t.id]
	}
	if t.tag != noColumn {
		tags = cells[t.tag]
	}
	for _, flaw := range t.reader.Flaws() {
		if flaw.Column == t.id || len(id) > 0 && (flaw.Column == t.tag || slices.Contains(t.columns, flaw.Column)) {
			return t.reader.Fault(flaw.Column, flaw.Cause)
		}
	}
	if n, ok := shortInteger(id); ok {
		return t.addUser(user{integer: n}, tags)
	}
	if n, ok := engine.IntegerID(id); ok {
		return t.addUser(user{integer: n}, tags)
	}
	return t.addTextRow(id, tags)
}

func (t *tableLoader) addTextRow(id, tags []byte) (err error) {
	if len(id) == 0 {
		t.file.WithoutID++
		return nil
	}
	if id, err = t.cleanID(id); err != nil {
		return err
	}
	u, err := t.arena.user(id)
	if err != nil {
		return t.reader.Fault(t.id, err)
	}
	if held, err := t.weighDoubts(id, tags); held || err != nil {
		return err
	}
	return t.addUser(u, tags)
}

func (t *tableLoader) cleanID(id []byte) (_ []byte, err error) {
	if !t.Table.Raw {
		if err := t.reader.RefuseOtherHeader(t.id); err != nil {
			return nil, err
		}
		if id, err = cleanID(id); err != nil {
			return nil, t.reader.Fault(t.id, err)
		}
	}
	if t.LowercaseIDs && utf8.Valid(id) {
		id = bytes.ToLower(id)
	}
	return id, nil
}

// addUser adds a whole row, or nothing of it.
func (t *tableLoader) addUser(u user, tags []byte) (err error) {
	if t.plan != nil && t.plan.test != nil {
		if passes, err := t.passes(); !passes {
			return err
		}
	}
	switch {
	case t.attributes != nil:
		err = t.addAttributes(u)
	case t.events != nil:
		err = t.addEvent(u)
	case len(tags) > 0 && !mayOpenList[tags[0]] && t.Split == "":
		err = t.addPair(u, tags)
	default:
		err = t.addToMany(u, tags)
	}
	if err != nil {
		return err
	}
	if t.file.Rows++; u.text != "" {
		t.file.noteTextID(u.text)
	}
	return nil
}

func (t *tableLoader) addPair(u user, tag []byte) error {
	index, err := t.tagIndex(tag)
	if err != nil {
		return t.reader.Fault(t.tag, err)
	}
	if t.pairs.addPair(u, index); t.pairs.bytes+t.tagIndexes.bytes >= messageBytes {
		return t.flushPairs()
	}
	return nil
}

// addToMany is for a row with any number of tags of its own, also none.
func (t *tableLoader) addToMany(u user, cell []byte) error {
	if t.tag == noColumn {
		return t.addPlain(u)
	}
	if err := t.tags.read(cell, t.Split, t.Table.Raw); err != nil {
		return t.reader.Fault(t.tag, err)
	}
	if len(t.tags) == 0 {
		t.file.WithoutTag++
		return t.addPlain(u)
	}
	if t.SkipBad {
		for _, tag := range t.tags {
			if _, err := t.fullName(string(tag)); err != nil {
				return t.reader.Fault(t.tag, err)
			}
		}
	}
	for _, tag := range t.tags {
		if err := t.addPair(u, tag); err != nil {
			return err
		}
	}
	return nil
}
