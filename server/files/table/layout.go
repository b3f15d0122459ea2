package table

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/throngdb/throng/server/files"
)

// Layout is what a reader found out about its file.
type Layout struct {
	Format    files.Format
	Delimiter Delimiter
	// Sheet names the one that is read of a workbook.
	Sheet string
	// Unit is what the file's rows are numbered in: "line" or "row".
	Unit string
	// Columns holds the names: one empty name for a list without a header,
	// and none for an empty file. In JSON Lines it grows as new keys appear.
	Columns []string
	// HeaderLine is where the header of a grid is, or 0.
	HeaderLine int
	// TitleRows counts the rows above the header that were not empty.
	TitleRows int
	// OneLine is set for a list whose entries share a line.
	OneLine bool
	// Lead is a word that opens a list, which Next leaves out. It is a header
	// if nothing but numbers follows, and otherwise an entry like the others.
	Lead string
}

// Column finds a column by its exact name, or else by the only name that
// differs from it in case, spaces, hyphens and underscores.
func (l *Layout) Column(name string) (int, error) {
	found := findColumn(l.Columns, name)
	switch len(found) {
	case 0:
		return 0, l.missing(name)
	case 1:
		return found[0], nil
	}
	return 0, fmt.Errorf("columns %d and %d are both called %s; rename one", found[0]+1, found[1]+1, Quote(name))
}

func (l *Layout) missing(name string) error {
	hint := ""
	if l.HeaderLine > 0 {
		hint = " (if the file has no header, name its columns with --header)"
	}
	return fmt.Errorf("there is no column %s; the columns are %s%s", Quote(name), QuoteAll(l.Columns), hint)
}

func findColumn(columns []string, name string) []int {
	var exact, loose []int
	key := ColumnKey(name)
	for i, column := range columns {
		if column == name {
			exact = append(exact, i)
		} else if ColumnKey(column) == key {
			loose = append(loose, i)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return loose
}

// ColumnKey is the same for names that differ only in case, spaces, hyphens and
// underscores.
func ColumnKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(name))
}
