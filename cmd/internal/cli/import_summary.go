package cli

import (
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/load"
	"github.com/throngdb/throng/server/files/table"
)

func (a *app) noteImport(s *load.Summary) {
	for _, file := range s.Files {
		a.noteLayout(file, s.DryRun)
		a.noteRows(file)
	}
	if s.SimilarTags != nil {
		a.notef("These are separate tags, though their names are alike: %s", table.QuoteAll(s.SimilarTags))
	}
	if s.DryRun {
		a.notef("Dry run: %s for %s. Nothing was changed.", quantity(s.Rows, "row"), quantity(s.Tags, "tag"))
		return
	}
	a.notef("Imported %s into %s: %s added, %s removed, %s.",
		quantity(s.Rows, "row"), quantity(s.Tags, "tag"), grouped(s.Added), grouped(s.Removed), quantity(s.NewUsers, "new user"))
}

func (a *app) noteLayout(file *load.FileSummary, withColumns bool) {
	form := string(file.Format)
	if file.Delimiter != "" {
		form += ", delimiter " + file.Delimiter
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
	note("read", file.WithoutTag, "without a tag, whose users only become known")
	note("skipped", file.TitleRows, "above the header")
	note("skipped", file.RepeatedHeaders, "repeating the header")
	note("skipped", file.EmptyRows, "with only empty cells")
	note("skipped", file.WithoutID, "without an ID")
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
