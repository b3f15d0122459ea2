package load

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/throngdb/throng/server/files/cell"
	"github.com/throngdb/throng/server/files/table"
)

// notes are about a column that could be read. %s is a cell with its place, and
// COL the column's name.
var notes = map[cell.Trait]string{
	cell.NotNumber: "is text, because %s is no number like the others. To have numbers, take such cells as missing with --null, " +
		"or find them all with --type COL=number --skip-bad",
	cell.NotDate: "is text, because %s is no date like the others. To have dates, take such cells as missing with --null, " +
		"or find them all with --type COL=date --skip-bad",
	cell.Code:       "is text, because %s would not come back as it is written. To have numbers, use --type COL=number",
	cell.String:     "is text, because the file stores %s as text. To have numbers, use --type COL=number",
	cell.Percent:    "has percentages such as %s, which are read as fractions: 50%% is 0.5",
	cell.Currency:   "has amounts such as %s, which are read without their currency",
	cell.SheetError: "has a spreadsheet's errors such as %s, which are kept as text. To take them as empty, use --null",
	cell.NullWord:   "has cells such as %s, which are kept as text. To take them as empty, use --null",
	cell.ShortYear:  "has years of two digits, as in %s, which are read as at most ten years from now. Dates that start with the year need --date-order ymd",
}

// questions stop an import until an option answers them.
var questions = map[cell.Trait]string{
	cell.AmbiguousNumber: "this may have decimals or thousands, and no other row tells which; name the decimal mark with --decimal point or --decimal comma",
	cell.AmbiguousDate:   "the day or the month may come first, and no other row tells which; use --date-order dmy or --date-order mdy",
	cell.AmbiguousYear:   "the day, the month or the year may come first; use --date-order with dmy, mdy or ymd",
}

// explain puts a column's remarks into words. It fails on one that is a question.
func explain(column string, remarks []cell.Remark) (said []string, err error) {
	for _, r := range remarks {
		if question, ok := questions[r.Trait]; ok {
			return nil, fmt.Errorf("%s: %s %d, column %s: %s: %s", r.File, r.Unit, r.Line, table.Quote(column), table.Quote(r.Text), question)
		}
		sample := fmt.Sprintf("%s (%s, %s %d)", table.Quote(r.Text), r.File, r.Unit, r.Line)
		name := strings.ReplaceAll(table.Quote(column), "%", "%%")
		said = append(said, fmt.Sprintf(strings.Replace(notes[r.Trait], "COL", name, 1), sample))
	}
	return said, nil
}

const utcNote = "is read in UTC, as the header says, wherever a time names no zone"

// namesUTC knows headings such as "Created (UTC)", date_gmt and CreatedAtUtc, but not "Time (UTC+2)".
var namesUTC = regexp.MustCompile(`(?i:(^|[^a-z])(utc|gmt)([)\]]?$|[ _][a-z]))|[a-z](Utc|UTC)$`).MatchString
