package export

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
)

// lineWriter writes the formats that have a line for each user.
type lineWriter struct {
	out    *spooler
	fields []lineField
	// quote stands on both sides of an integer ID, and end closes a line.
	quote, end string
	// err is set by a cell that the format cannot hold.
	err error
}

type lineField struct {
	before string
	append func(line []byte, value string) []byte
}

func (w *lineWriter) write(r rows) error {
	first, row := w.fields[0], 0
	lines := w.integerLines()
	for len(r.others) == 0 && row < len(r.integers) {
		ids := r.integers[row:min(len(r.integers), row+blockSlack/maxIntegerLine)]
		w.out.block, row = lines.appendList(w.out.block, ids), row+len(ids)
		if err := w.out.spill(); err != nil {
			return err
		}
	}
	for ; row < r.count; row++ {
		line := w.out.block
		if row < len(r.integers) {
			line = append(strconv.AppendUint(append(line, lines.before...), uint64(r.integers[row]), 10), w.quote...)
		} else {
			line = first.append(append(line, first.before...), r.texts[row-len(r.integers)])
		}
		for c, f := range w.fields[1:] {
			line = f.append(append(line, f.before...), r.others[c][row])
		}
		if w.err != nil {
			return w.err
		}
		line = append(line, w.end...)
		w.out.block = line
		if err := w.out.spill(); err != nil {
			return err
		}
	}
	return nil
}

func (w *lineWriter) integerLines() integerLines {
	return integerLines{w.fields[0].before + w.quote, w.quote + w.end}
}

// writeBits writes users who have no field but their IDs, straight from their bits.
func (w *lineWriter) writeBits(bits engine.Bits) error {
	for lines := w.integerLines(); len(bits.Data) > 0; {
		w.out.block, bits = bits.FillLines(w.out.block, lines.before, lines.after)
		if err := w.out.spill(); err != nil {
			return err
		}
	}
	return nil
}

func (*lineWriter) close() error { return nil }

// newCSVWriter guards text against spreadsheets, unless guarded is nil.
func newCSVWriter(out *spooler, fields []field, guarded *uint64) *lineWriter {
	appendText := func(line []byte, text string) []byte {
		if guarded != nil && files.NeedsGuard(text) {
			*guarded++
			text = "'" + text
		}
		return appendCSV(line, text)
	}
	w, before := &lineWriter{out: out, end: "\n"}, ""
	for _, f := range fields {
		cell := lineField{before, appendCSV}
		if f.kind == throngv1.Kind_KIND_TEXT {
			cell.append = appendText
		}
		w.fields, out.block, before = append(w.fields, cell), appendText(append(out.block, before...), f.name), ","
	}
	out.block = append(out.block, '\n')
	return w
}

// needsQuotes includes the delimiters of other dialects. A spreadsheet that
// splits at semicolons would otherwise find a formula in the middle of a cell.
var needsQuotes = [256]bool{'"': true, ',': true, ';': true, '|': true, ' ': true, '\t': true, '\r': true, '\n': true}

func appendCSV(line []byte, text string) []byte {
	for i := range len(text) {
		if needsQuotes[text[i]] {
			return append(append(append(line, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
		}
	}
	return append(line, text...)
}

func newTextWriter(out *spooler, fields []field) *lineWriter {
	w, before := &lineWriter{out: out, end: "\n"}, ""
	for _, f := range fields {
		w.fields, before = append(w.fields, lineField{before, func(line []byte, value string) []byte {
			if !f.required && strings.ContainsAny(value, "\t\r\n") {
				w.err = fmt.Errorf("the value %.40q of %q has a tab or a line break, which txt cannot hold; export as csv", value, f.name)
			}
			return append(line, value...)
		}}), "\t"
	}
	return w
}

func newJSONWriter(out *spooler, fields []field) *lineWriter {
	w, before := &lineWriter{out: out, quote: `"`, end: "}\n"}, "{"
	for _, f := range fields {
		w.fields, before = append(w.fields, lineField{string(appendJSON([]byte(before), f.name)) + ":", func(line []byte, value string) []byte {
			switch {
			case value == "":
				return append(line, "null"...)
			case f.kind == throngv1.Kind_KIND_NUMBER:
				return append(line, value...)
			}
			return appendJSON(line, value)
		}}), ","
	}
	return w
}

// appendJSON quotes text that is known to be UTF-8, without allocating.
func appendJSON(line []byte, text string) []byte {
	line = append(line, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c < ' ':
			line = fmt.Appendf(line, `\u%04x`, c)
		case c == '"' || c == '\\':
			line = append(line, '\\', c)
		default:
			line = append(line, c)
		}
	}
	return append(line, '"')
}
