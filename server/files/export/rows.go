package export

import (
	"strings"

	"github.com/throngdb/throng/server/files"
)

// rowWriter writes users to one file. An ID is text in every format, so that
// a file's schema does not depend on who is in the segment that night.
type rowWriter interface {
	// write adds the integers and then the texts.
	write(integers []uint32, texts []string) error
	close() error
}

// newRowWriter returns nil for a bitmap, whose bytes come ready from the service.
func newRowWriter(job Job, out *output, guarded *uint64) rowWriter {
	w := &lineWriter{out: out.spooler, after: "\n"}
	switch job.Format {
	case files.CSV:
		w.out.block = append(w.out.block, "id\n"...)
		w.escape = func(line []byte, id string) []byte {
			if !job.Raw && files.NeedsGuard(id) {
				*guarded++
				id = "'" + id
			}
			return appendCSV(line, id)
		}
	case files.Text:
		w.escape = func(line []byte, id string) []byte { return append(line, id...) }
	case files.JSONL:
		w.before, w.after, w.escape = `{"id":"`, "\"}\n", appendJSON
	case files.Parquet:
		return newParquetWriter(out)
	default:
		return nil
	}
	return w
}

// lineWriter writes the formats that have a line for each user.
type lineWriter struct {
	out           *spooler
	before, after string
	escape        func(line []byte, id string) []byte
}

func (w *lineWriter) write(integers []uint32, texts []string) error {
	for len(integers) > 0 {
		n := min(len(integers), blockSlack/maxIntegerLine)
		w.out.block, integers = appendIntegers(w.out.block, integers[:n], w.before, w.after), integers[n:]
		if err := w.out.spill(); err != nil {
			return err
		}
	}
	for _, id := range texts {
		w.out.block = append(w.escape(append(w.out.block, w.before...), id), w.after...)
		if err := w.out.spill(); err != nil {
			return err
		}
	}
	return nil
}

func (*lineWriter) close() error { return nil }

// appendCSV also quotes the delimiters of other dialects. A spreadsheet that
// splits at semicolons would otherwise find a formula in the middle of a cell.
func appendCSV(line []byte, text string) []byte {
	if !strings.ContainsAny(text, "\",;| \t\r\n") {
		return append(line, text...)
	}
	return append(append(append(line, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

// appendJSON escapes an ID, which holds no control characters.
func appendJSON(line []byte, id string) []byte {
	for i := range len(id) {
		if id[i] == '"' || id[i] == '\\' {
			line = append(line, '\\')
		}
		line = append(line, id[i])
	}
	return line
}
