package table

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/cell"
)

const (
	// The library holds a workbook's compressed bytes in memory.
	maxWorkbookBytes = 1 << 30
	maxUnzippedBytes = 8 << 30
	// excelDigits is how many digits of a number a spreadsheet keeps.
	excelDigits = 15
)

// sheetRows reads one sheet of a workbook.
type sheetRows struct {
	book   *excelize.File
	sheet  string
	rows   *excelize.Rows
	line   int
	values []byte
}

func (r *Reader) openWorkbook(in *files.Input) (err error) {
	defer recoverDamage(files.XLSX, &err)
	data, err := in.Seekable()
	if err != nil {
		return err
	}
	if data.Size() > maxWorkbookBytes {
		return fmt.Errorf("the workbook is larger than %d GiB", maxWorkbookBytes>>30)
	}
	book, err := excelize.OpenReader(data, excelize.Options{UnzipSizeLimit: maxUnzippedBytes})
	if err != nil {
		return fmt.Errorf("%w; a zip archive of other files must be unpacked first", damage(files.XLSX, err))
	}
	s := &sheetRows{book: book}
	r.source, r.Unit, r.ragged, r.close = s, "row", true, s.close
	r.origin = func(column int) cell.Origin { return s.origin(column, r.row.cells[column]) }
	if len(book.GetSheetList()) == 0 {
		return errors.New("this zip archive is no xlsx workbook; unpack it, or save it as xlsx or CSV")
	}
	if err := showCanonically(book); err != nil {
		return damage(files.XLSX, err)
	}
	rows, err := s.chooseSheet(r.options)
	if err != nil {
		return err
	}
	r.Sheet = s.sheet
	return r.findHeader(rows)
}

// chooseSheet opens the named sheet, or the only visible one that has rows, or
// of several the only one with the needed columns. It returns a sample of it.
func (s *sheetRows) chooseSheet(options Options) ([]sampleRow, error) {
	all := s.book.GetSheetList()
	candidates := slices.DeleteFunc(slices.Clone(all), func(sheet string) bool {
		if options.Sheet != "" {
			return !strings.EqualFold(options.Sheet, sheet)
		}
		visible, _ := s.book.GetSheetVisible(sheet)
		return !visible
	})
	samples := map[string][]sampleRow{}
	var filled, fitting []string
	for _, sheet := range candidates {
		if err := s.start(sheet); err != nil {
			return nil, err
		}
		if samples[sheet] = takeSample(s.read); len(samples[sheet]) > 0 {
			filled = append(filled, sheet)
		}
		if rowWith(samples[sheet], options.Need) >= 0 {
			fitting = append(fitting, sheet)
		}
	}
	var chosen string
	switch {
	case len(fitting) == 1:
		chosen = fitting[0]
	case len(filled) == 1:
		chosen = filled[0]
	case len(filled) == 0 && len(candidates) > 0:
		chosen = candidates[0]
	default:
		return nil, fmt.Errorf("choose a sheet with --sheet: %s", QuoteAll(all))
	}
	return samples[chosen], s.start(chosen)
}

func (s *sheetRows) start(sheet string) (err error) {
	if s.rows != nil {
		_ = s.rows.Close() // It was only sampled.
	}
	s.sheet, s.line = sheet, 0
	if s.rows, err = s.book.Rows(sheet); err != nil {
		return damage(files.XLSX, err)
	}
	return nil
}

func (s *sheetRows) close() error {
	if s.rows != nil {
		_ = s.rows.Close() // The book's own Close removes the temporary files.
	}
	return s.book.Close()
}

func (s *sheetRows) read(r *record) (err error) {
	defer recoverDamage(files.XLSX, &err)
	if !s.rows.Next() {
		if err := s.rows.Error(); err != nil {
			return damage(files.XLSX, err)
		}
		return io.EOF
	}
	texts, err := s.rows.Columns()
	if err != nil {
		return damage(files.XLSX, err)
	}
	s.line++
	r.cells, r.line, s.values = r.cells[:0], s.line, s.values[:0]
	for column, text := range texts {
		start := len(s.values)
		s.values = append(s.values, s.canonical(column, text)...)
		r.cells = append(r.cells, Trim(s.values[start:]))
	}
	return nil
}

var midnight = regexp.MustCompile(`^\d{4}-\d\d-\d\dT00:00:00$`)

// canonical drops the time from a plain date, and gives an exponent to a number
// whose last digits the spreadsheet has replaced with zeros.
func (s *sheetRows) canonical(column int, text string) string {
	if len(text) <= excelDigits {
		return text
	}
	if midnight.MatchString(text) {
		return strings.TrimSuffix(text, "T00:00:00")
	}
	if files.Digits(text) && strings.Trim(text[excelDigits:], "0") == "" && s.isNumber(column) {
		number, _ := strconv.ParseFloat(text, 64)
		return strconv.FormatFloat(number, 'E', -1, 64)
	}
	return text
}

// isNumber makes the library load the whole sheet, so it is asked only where
// the answer changes a value.
func (s *sheetRows) isNumber(column int) bool {
	name, _ := excelize.CoordinatesToCellName(column+1, s.line)
	kind, _ := s.book.GetCellType(s.sheet, name)
	return kind == excelize.CellTypeUnset || kind == excelize.CellTypeNumber
}

var mayBeThousands = regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d{3}$`)

// origin treats text as it would be in CSV, because spreadsheets keep as text
// any number that was typed or pasted in another locale's spelling.
func (s *sheetRows) origin(column int, text []byte) cell.Origin {
	if _, plain := value.ParseNumber(text); !plain || mayBeThousands.Match(text) && !s.isNumber(column) {
		return cell.Untyped
	}
	return cell.TypedNumber
}
