package load

import (
	"fmt"
	"regexp"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server/files/table"
)

// unnamed matches a header that is empty, or that pandas made up.
var unnamed = regexp.MustCompile(`^(|Unnamed: \d+|__index_level_\d+__)$`)

// binding finds the plan's fields among one file's columns.
type binding struct {
	*plan
	reader *table.Reader
	file   *surveyedFile
	name   string
	first  bool
	// seen is how many columns have been looked at. JSON Lines may gain more.
	seen  int
	taken map[int]bool
}

// bindNamed finds the columns that the options name.
func (b *binding) bindNamed(id int) (err error) {
	b.taken = map[int]bool{id: true}
	b.file.columns = make([]int, len(b.fields))
	named := len(b.fields)
	if b.takesEveryColumn() {
		named -= len(b.attributes)
	}
	for i, f := range b.fields {
		if b.file.columns[i] = noColumn; i < named {
			if b.file.columns[i], err = b.reader.Column(f.name); err != nil {
				return err
			}
		}
	}
	for _, pair := range b.locations {
		b.taken[b.file.columns[pair[0].index]], b.taken[b.file.columns[pair[1].index]] = true, true
	}
	if b.firstFile == "" {
		b.firstFile, b.first = b.name, true
		// An attribute is spelled as in the file, however the option spells it.
		for _, f := range b.attributes {
			f.name = b.reader.Columns[b.file.columns[f.index]]
		}
	}
	return b.bindOthers()
}

func (p *plan) takesEveryColumn() bool { return p.job.Mode() == Attributes && p.job.Columns == nil }

// bindOthers makes attributes of the first file's other columns, and matches
// those of later files with them.
func (b *binding) bindOthers() error {
	for ; b.seen < len(b.reader.Columns); b.seen++ {
		switch name := b.reader.Columns[b.seen]; {
		case b.taken[b.seen] || !b.takesEveryColumn():
		case unnamed.MatchString(name):
			b.file.unnamed = append(b.file.unnamed, b.seen+1)
		case len(b.attributes) > engine.MaxColumns:
			return fmt.Errorf("an import may have %d columns; choose some with --columns", engine.MaxColumns)
		case b.first:
			b.addAttribute(name)
			b.file.columns = append(b.file.columns, b.seen)
		default:
			f := b.unbound(func(f *field) bool { return f.name == name })
			if f == nil {
				f = b.unbound(func(f *field) bool { return sameColumn(f.name, name) })
			}
			if f == nil {
				return fmt.Errorf("the column %s is not in %s; %s", table.Quote(name), b.firstFile, sameColumnsHint)
			}
			b.file.columns[f.index] = b.seen
		}
	}
	return nil
}

const sameColumnsHint = "import files with different columns one by one, or choose those they share with --columns"

func (b *binding) unbound(matches func(*field) bool) *field {
	for _, f := range b.attributes {
		if b.file.columns[f.index] == noColumn && matches(f) {
			return f
		}
	}
	return nil
}

// finish refuses a file that lacks an attribute, whose values it would clear.
func (b *binding) finish() error {
	if f := b.unbound(func(*field) bool { return true }); f != nil {
		return fmt.Errorf("there is no column %s, as there is in %s; %s", table.Quote(f.name), b.firstFile, sameColumnsHint)
	}
	return nil
}
