package table

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/throngdb/throng/server/files"
)

// sampleRows is how many rows a grid's layout is worked out from.
const sampleRows = 200

// sampleRow is one of the first rows that are not empty.
type sampleRow struct {
	cells []string
	line  int
	// place counts every record up to and including this one.
	place int
}

func takeSample(read func(*record) error) []sampleRow {
	var rows []sampleRow
	var r record
	for place := 1; len(rows) < sampleRows; place++ {
		// The reading proper reports faults. Here a malformed row is one cell,
		// which speaks against the delimiter that is being tried.
		err := read(&r)
		if bad, ok := errors.AsType[*RowError](err); ok {
			r.cells = [][]byte{[]byte(bad.Value)}
		} else if err != nil && !errors.Is(err, errNotUTF8) {
			break
		}
		if width(r.cells) > 0 {
			row := sampleRow{line: r.line, place: place}
			for _, cell := range r.cells {
				row.cells = append(row.cells, string(cell))
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// findHeader names a grid's columns, and moves the source past the header.
func (r *Reader) findHeader(rows []sampleRow) error {
	if names := r.options.Header; names != nil {
		r.Columns = names
		if len(rows) > 0 && slices.EqualFunc(rows[0].cells, names, strings.EqualFold) {
			return r.takeHeader(rows, 0) // The file has that header after all.
		}
		return nil
	}
	if len(rows) == 0 {
		return r.expectNoRows()
	}
	at := -1
	if len(r.options.Need) > 0 {
		at = rowWith(rows, r.options.Need)
	}
	if at < 0 {
		usual := usualWidth(rows)
		if usual == 1 && r.options.List {
			return r.findListHeader(rows)
		}
		at = slices.IndexFunc(rows, func(row sampleRow) bool { return width(row.cells) >= usual })
	}
	return r.takeHeader(rows, at)
}

// expectNoRows tells an empty file from one whose first row cannot be read.
func (r *Reader) expectNoRows() error {
	for {
		switch err := r.source.read(&r.row); {
		case isEOF(err):
			return nil
		case err != nil:
			return err
		case width(r.row.cells) > 0:
			return errors.New("the file starts with too many empty rows")
		}
	}
}

func (r *Reader) takeHeader(rows []sampleRow, at int) error {
	header := rows[at]
	if r.Format == files.CSV {
		if err := refuseShortHeader(header, rows[at+1:]); err != nil {
			return err
		}
	}
	r.Columns, r.HeaderLine, r.TitleRows = header.cells[:width(header.cells)], header.line, at
	for i, name := range r.Columns {
		r.Columns[i] = columnName(name)
	}
	for range header.place {
		var bad *RowError // A title need not be well formed.
		if err := r.source.read(&r.row); err != nil && !errors.As(err, &bad) {
			return err
		}
	}
	return nil
}

var lineBreak = regexp.MustCompile(` *[\t\r\n]\s*`)

// columnName puts a heading that was wrapped on one line.
func columnName(heading string) string { return lineBreak.ReplaceAllString(heading, " ") }

// findListHeader is wary, because any line that it takes could be a user.
func (r *Reader) findListHeader(rows []sampleRow) error {
	for at, row := range rows {
		text, below := row.cells[0], rows[at+1:]
		if width(row.cells) == 1 && isIDHeading(text) {
			return r.takeHeader(rows, at)
		}
		if len(below) == 0 {
			break
		}
		if width(row.cells) == 1 && isWord(text) && mailHeading.MatchString(text) && strings.Contains(below[0].cells[0], "@") {
			return r.takeHeader(rows, at)
		}
		if width(row.cells) == 1 && isWord(text) && files.Digits(strings.TrimSuffix(below[0].cells[0], ".0")) {
			if at > 0 && below[0].place-rows[0].place == at+1 {
				break // With no gap below them, several words are users.
			}
			err := r.takeHeader(rows, at)
			if at == 0 {
				r.Lead, r.Columns = text, []string{""}
			}
			return err
		}
		isTitle := strings.Contains(text, " ") || width(row.cells) > 1 || isWord(text) && below[0].place > row.place+1
		if !isTitle || at >= maxListTitle {
			break
		}
	}
	r.Columns = []string{""}
	return nil
}

// maxListTitle is how many rows may stand above the header of a list.
const maxListTitle = 6

var idHeading = regexp.MustCompile(`^(` +
	`(user|customer|member|client|account|contact|subscriber|visitor|device|person|profile|player|external|anonymous|distinct|cust)?(id|uid|uuid|guid)s?|` +
	`(user|customer|member|client|account|contact)(name|number|no|key|email)|users?|customers?|members?|` +
	`e?mails?|emailaddress(es)?|(phone|mobile)(number)?s?|identifier|column\d)$`)

// mailHeading is enough to make a header of the words above an address.
var mailHeading = regexp.MustCompile(`(?i)(\b|_)(e[- ]?mail|mail(\b|_|adr)|courriel|correo)`)

// isIDHeading reports whether text is a usual name for a column of IDs.
func isIDHeading(text string) bool { return idHeading.MatchString(ColumnKey(text)) }

// isWord reports whether text reads like a heading, and unlike a code or an address.
func isWord(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) && !strings.Contains(text, "@") &&
		(strings.Contains(text, " ") || !strings.ContainsFunc(text, unicode.IsDigit))
}

// rowWith finds the header that has all the names, or returns -1. It passes
// over a narrow row of notes that happens to hold them too.
func rowWith(rows []sampleRow, names []string) int {
	first, usual := -1, usualWidth(rows)
	for i, row := range rows {
		if slices.ContainsFunc(names, func(name string) bool { return findColumn(row.cells, name) == nil }) {
			continue
		}
		if width(row.cells) >= usual {
			return i
		}
		if first < 0 {
			first = i
		}
	}
	return first
}

func usualWidth(rows []sampleRow) int {
	n, _ := usualCount(rows, func(row sampleRow) int { return width(row.cells) })
	return n
}

// usualCount returns the commonest measure, the larger in a tie, and how many rows have it.
func usualCount(rows []sampleRow, measure func(sampleRow) int) (usual, agreeing int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := measure(row)
		counts[n]++
		if counts[n] > agreeing || counts[n] == agreeing && n > usual {
			usual, agreeing = n, counts[n]
		}
	}
	return usual, agreeing
}
