package table

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/throngdb/throng/server/files"
)

const bitmapHint = "a bitmap needs --format roaring or --format redis"

var (
	// sepLine is the first line by which a file tells Excel its delimiter.
	sepLine     = regexp.MustCompile(`^(?i)"?sep=([\t -~])"?[,;\t ]*(\r\n|\r|\n)`)
	markupStart = regexp.MustCompile(`^(?i)\s*<(\?xml\s|!doctype\s|(html|head|meta|body|style|div|table)[\s>])`)
	// jsonStart is unlike any ID, even a GUID in braces.
	jsonStart = regexp.MustCompile(`^\s*(\{\s*"|\[\s*[{"\d])`)
)

// openText decodes the input, and reads it as JSON Lines or as a grid.
func (r *Reader) openText(in *files.Input) error {
	var decoder transform.Transformer = transform.Nop
	if name := r.options.Encoding; name != "" {
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return fmt.Errorf("unknown encoding %q; the usual ones are windows-1252, utf-16le, shift_jis and gbk", name)
		}
		decoder = encoding.NewDecoder()
	}
	text, err := newBuffer(transform.NewReader(in, unicode.BOMOverride(decoder)))
	if err != nil {
		return err
	}
	head := text.unread()
	if before, _, ok := bytes.Cut(head, []byte{0}); ok {
		return fmt.Errorf("line %d holds a NUL byte, so this is not text: %s, and UTF-16 without a byte-order mark needs --encoding utf-16le",
			1+countBreaks(before), bitmapHint)
	}
	if markupStart.Match(head) {
		return errors.New("this is a web page or an XML file, whatever its name; open it in a spreadsheet and save it as xlsx or CSV")
	}
	if r.Format == files.JSONL || r.Format == "" && jsonStart.Match(head) {
		return r.openJSON(text)
	}

	s := &scanner{buffer: text, delimiter: r.options.Delimiter, raw: r.options.Raw}
	if m := sepLine.FindSubmatch(head); m != nil {
		s.pos, s.line = len(m[0]), 2
		if s.delimiter == 0 {
			s.delimiter = Delimiter(m[1][0])
		}
	}
	if s.delimiter == 0 {
		s.delimiter = chooseDelimiter(s, r.options)
	}
	rows := s.sample(s.delimiter, false)
	if r.options.List && len(r.options.Header) <= 1 && isOneLineList(s, rows) {
		s.list, r.OneLine = true, true
		rows = s.sample(s.delimiter, true)
	}
	r.Format, r.Delimiter, r.source = files.CSV, s.delimiter, s
	return r.findHeader(rows)
}

var errNotUTF8 = errors.New("not UTF-8: name the file's encoding, as in --encoding windows-1252 (" + bitmapHint + ")")

func notUTF8(line int, text []byte) error {
	return fmt.Errorf("line %d: %q is %w", line, text[:min(len(text), 60)], errNotUTF8)
}

// sample reads the first rows with a delimiter, and consumes nothing.
func (s *scanner) sample(d Delimiter, list bool) []sampleRow {
	for {
		trial := scanner{buffer: s.buffer, delimiter: d, list: list, raw: s.raw}
		rows := takeSample(trial.scan)
		// A few very long rows need a larger window. If it cannot be had,
		// the reading proper says why.
		if len(rows) > 1 || s.eof || list || s.end >= MaxRowBytes || s.fill() != nil {
			return rows
		}
	}
}

// isOneLineList tells IDs on one line from a table that is only a header.
func isOneLineList(s *scanner, rows []sampleRow) bool {
	switch len(rows) {
	case 0: // The first line is too long or too wide for a table.
		return s.delimiter != None
	case 1:
		cells := rows[0].cells
		return len(cells) > 1 && !slices.ContainsFunc(cells, isIDHeading)
	}
	return false
}

// chooseDelimiter prefers the delimiter that reveals the needed columns, then
// the one that cuts the most rows into the same number of cells.
func chooseDelimiter(s *scanner, options Options) Delimiter {
	best, bestRows := Delimiter(','), 0
	var samples [][]sampleRow
	for _, d := range usualDelimiters {
		rows := s.sample(d, false)
		if len(options.Need) > 0 && options.Header == nil && rowWith(rows, options.Need) >= 0 {
			return d
		}
		samples = append(samples, rows)
	}
	for i, rows := range samples {
		d := usualDelimiters[i]
		if len(rows) == 0 && options.List {
			// On a line too long to sample as a row, count the cells.
			if n := len(s.sample(d, true)); n > max(bestRows, 1) {
				best, bestRows = d, n
			}
			continue
		}
		cells, agreeing := usualCount(rows, func(row sampleRow) int { return len(row.cells) })
		switch {
		case cells < 2 || options.Header != nil && cells < len(options.Header):
		case d == Spaces && (bestRows > 0 || 2*agreeing <= len(rows) || len(options.Header) == 1):
			// Spaces also stand inside cells, so they are the last resort.
		case d == Spaces && len(rows) == 1 && !files.Digits(rows[0].cells[0]) && !strings.Contains(rows[0].cells[0], "@"):
			// "1 2 3" and "a@x b@y" are lists, and "Ann Lee" is not.
		case d != ',' && len(rows[0].cells) == 1 && isIDHeading(rows[0].cells[0]):
			// Below a lone "id", an ID may hold any other delimiter.
		case agreeing > bestRows:
			best, bestRows = d, agreeing
		}
	}
	return best
}
