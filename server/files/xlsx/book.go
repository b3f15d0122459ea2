// Package xlsx streams the rows of a workbook as canonical text.
//
// It tells what the spreadsheet libraries keep from a streaming reader, and an
// import needs: a cell's type, a formula that has no result, merged cells, rows
// that a filter hides, and a table's totals.
package xlsx

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// ErrOtherArchive is for a zip archive that holds no workbook.
var ErrOtherArchive = errors.New("this zip archive is no xlsx workbook; unpack it, or save it as xlsx or CSV")

// Book is an open workbook. It holds its shared texts in memory.
type Book struct {
	Sheets []Sheet

	archive  archive
	texts    sharedTexts
	styles   []style
	calendar calendar
	// recalculates is set by a writer that cannot work out formulas.
	recalculates bool
}

// Sheet is a worksheet.
type Sheet struct {
	Name    string
	Visible bool
	part    string
}

// Open reads all of a workbook but its sheets.
func Open(data *io.SectionReader) (*Book, error) {
	parts, err := openArchive(data)
	if err != nil {
		return nil, err
	}
	links, err := parts.links("")
	if err != nil {
		return nil, err
	}
	main := links.to("officeDocument")
	if len(main) == 0 || !strings.HasSuffix(main[0], ".xml") {
		return nil, ErrOtherArchive
	}
	b := &Book{archive: parts}
	if links, err = parts.links(main[0]); err != nil {
		return nil, err
	}
	if err := b.readSheets(main[0], links); err != nil {
		return nil, err
	}
	for _, part := range links.to("styles") {
		err = errors.Join(err, b.readStyles(part))
	}
	for _, part := range links.to("sharedStrings") {
		err = errors.Join(err, b.texts.read(parts, part))
	}
	return b, err
}

func (b *Book) readSheets(part string, links links) error {
	var book struct {
		Writer struct {
			Name string `xml:"appName,attr"`
		} `xml:"fileVersion"`
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := b.archive.decode(part, &book); err != nil {
		return err
	}
	b.recalculates = book.Calculation.OnLoad
	switch {
	case book.Properties.Date1904:
		b.calendar = from1904
	case book.Writer.Name == "Calc":
		b.calendar = libreOffice
	}
	for _, s := range book.Sheets {
		if link := links[s.Link]; link.kind == "worksheet" {
			b.Sheets = append(b.Sheets, Sheet{s.Name, s.State == "" || s.State == "visible", link.part})
		}
	}
	if len(b.Sheets) == 0 {
		return ErrOtherArchive
	}
	return nil
}

func (b *Book) readStyles(part string) error {
	var styles struct {
		Formats []struct {
			ID   int    `xml:"numFmtId,attr"`
			Code string `xml:"formatCode,attr"`
		} `xml:"numFmts>numFmt"`
		Cells []struct {
			Format int `xml:"numFmtId,attr"`
		} `xml:"cellXfs>xf"`
	}
	err := b.archive.decode(part, &styles)
	custom := map[int]style{}
	for _, f := range styles.Formats {
		custom[f.ID] = parseStyle(f.Code)
	}
	for _, c := range styles.Cells {
		s, ok := custom[c.Format]
		if !ok {
			s = builtInStyle(c.Format)
		}
		b.styles = append(b.styles, s)
	}
	return err
}

// sharedTexts holds the texts that cells refer to by number, end to end.
type sharedTexts struct {
	joined []byte
	ends   []int
}

func (s *sharedTexts) read(parts archive, part string) error {
	return parts.scan(part, maxSharedBytes, func(d *xml.Decoder) error {
		if _, err := child(d); err != nil {
			return err
		}
		return eachChild(d, func(e xml.StartElement) (err error) {
			if e.Name.Local != "si" {
				return skip(d)
			}
			s.joined, err = appendRichText(s.joined, d)
			s.ends = append(s.ends, len(s.joined))
			return err
		})
	})
}

func (s *sharedTexts) text(i int) ([]byte, error) {
	switch {
	case i < 0 || i >= len(s.ends):
		return nil, fmt.Errorf("there is no shared text %d", i)
	case i == 0:
		return s.joined[:s.ends[0]], nil
	}
	return s.joined[s.ends[i-1]:s.ends[i]], nil
}
