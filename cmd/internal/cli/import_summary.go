package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/load"
	"github.com/throngdb/throng/server/files/table"
)

func (a *app) noteImport(s *load.Summary, mode load.Mode) {
	for _, file := range s.Files {
		a.noteLayout(file, s.DryRun)
		a.noteRows(file)
	}
	a.noteColumns(s.Columns)
	noun, names, changes := "tag", s.Tags, fmt.Sprintf("%s added, %s removed, ", grouped(s.Added), grouped(s.Removed))
	switch mode {
	case load.Attributes:
		noun, names, changes = "attribute", s.Attributes, ""
	case load.Events:
		noun, names, changes = "event", s.Events, ""
	}
	if s.SimilarNames != nil {
		a.notef("These are separate %ss, though their names are alike: %s", noun, table.QuoteAll(s.SimilarNames))
	}
	if s.NullNames != nil {
		a.notef("These became tags, though they may mean that there is none (--null takes them as empty): %s", table.QuoteAll(s.NullNames))
	}
	if s.ListNames != nil {
		a.notef("Some tags look like lists (--split takes them apart), such as %s", table.QuoteAll(s.ListNames))
	}
	if s.DryRun {
		a.notef("Dry run: %s for %s. Nothing was changed.", quantity(s.Rows, "row"), quantity(names, noun))
		return
	}
	if s.SkippedErased > 0 {
		a.notef("Skipped %s of erased users.", quantity(s.SkippedErased, "row"))
	}
	a.notef("Imported %s into %s: %s%s.", quantity(s.Rows-min(s.Rows, s.SkippedErased), "row"), quantity(names, noun), changes, quantity(s.NewUsers, "new user"))
}

// noteColumns lists the columns by type, and then what is special about any.
func (a *app) noteColumns(columns []load.ColumnSummary) {
	byType := map[string][]string{}
	for _, column := range columns {
		byType[column.Type] = append(byType[column.Type], table.Quote(column.Name))
	}
	for _, kind := range slices.Sorted(maps.Keys(byType)) {
		a.notef("Read as %s: %s", kind, strings.Join(byType[kind], ", "))
	}
	for _, column := range columns {
		for _, note := range column.Notes {
			a.notef("The column %s %s.", table.Quote(column.Name), printable(note))
		}
	}
}

func (a *app) noteLayout(file *load.FileSummary, withColumns bool) {
	form := string(file.Format)
	if file.Delimiter != "" {
		form += ", delimiter " + file.Delimiter
	}
	if file.Sheet != "" {
		form += ", sheet " + table.Quote(file.Sheet)
	}
	if file.Compression != files.Plain {
		form += ", " + string(file.Compression)
	}
	a.notef("%s: %s (%s)", printable(file.Name), quantity(file.Rows, "row"), form)
	if file.HeaderLine > 0 && len(file.Columns) == 1 {
		a.notef("  line %d, %s, was taken as the header", file.HeaderLine, table.Quote(file.Columns[0]))
	} else if withColumns && file.Columns != nil {
		a.notef("  columns: %s", table.QuoteAll(file.Columns))
	}
	for _, column := range file.UnnamedColumns {
		a.notef("  left out column %d, which has no name", column)
	}
}

func (a *app) noteRows(file *load.FileSummary) {
	note := func(verb string, rows uint64, which string) {
		if rows > 0 {
			a.notef("  %s %s %s", verb, quantity(rows, "row"), which)
		}
	}
	// A few words among numbers are often a footer or a comment.
	if file.FirstTextID != "" && file.TextIDs < file.Rows {
		note("read", file.TextIDs, "with a text ID among the integers, such as "+table.Quote(file.FirstTextID))
	}
	if 2*file.Addresses >= file.TextIDs && file.TextIDs == file.Rows {
		note("read", file.TextIDs-file.Addresses, "with another kind of ID among the e-mail addresses, such as "+table.Quote(file.FirstNonAddress))
	}
	note("read", file.Capitalized, "with capitals in an address, such as "+table.Quote(file.FirstCapitalized)+
		", which is not the same user as in lower case; --lowercase-ids makes them one")
	note("read", file.WithoutTag, "without a tag, whose users only become known")
	note("skipped", file.TitleRows, "above the header")
	note("skipped", file.RepeatedHeaders, "repeating the header")
	note("skipped", file.EmptyRows, "with only empty cells")
	note("skipped", file.HiddenRows, "that a filter hides")
	note("skipped", file.TotalRows, "with a table's totals")
	note("skipped", file.FooterRows, "of a report's footer")
	note("skipped", file.WithoutID, "without an ID")
	note("skipped", file.Filtered, "that --where leaves out")
	note("skipped", file.BadRows, "with a fault, such as:")
	for _, row := range file.FirstBadRows {
		a.notef("    %s", row)
	}
}

// quantity spells "1 row" or "2,000 rows".
func quantity(n uint64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}
