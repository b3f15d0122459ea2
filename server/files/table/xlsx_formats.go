package table

import (
	"errors"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/throngdb/throng/server/files"
)

// elapsed matches a format for a length of time, whose hours go on past 24.
var elapsed = regexp.MustCompile(`(?i)\[(h+|m+|s+)\]`)

// formatLiterals matches the parts of a number format that stand for themselves.
var formatLiterals = regexp.MustCompile(`(?i)"[^"]*"|\[[^\]]*\]|[\\_*].|general`)

// showCanonically rewrites the number formats in memory, so that dates read as
// ISO 8601 and numbers are neither rounded nor grouped. A format that pads with
// zeros stays, because 00042 is the ID that its author sees.
func showCanonically(book *excelize.File) error {
	formatID := func(code string) (*int, error) {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		if err != nil {
			return nil, err
		}
		return book.Styles.CellXfs.Xf[style].NumFmtID, nil
	}
	date, dateErr := formatID(`yyyy-mm-dd"T"hh:mm:ss`)
	clock, clockErr := formatID("hh:mm:ss")
	length, lengthErr := formatID("[hh]:mm:ss")
	if err := errors.Join(dateErr, clockErr, lengthErr); err != nil {
		return err
	}
	codes := map[int]string{}
	for _, custom := range book.Styles.NumFmts.NumFmt {
		codes[custom.NumFmtID] = custom.FormatCode
	}
	for i, style := range book.Styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		// With a format that it does not know, the library gives the bare value.
		id, replacement := *style.NumFmtID, new(-1)
		switch code := strings.ToLower(formatLiterals.ReplaceAllString(codes[id], "")); {
		case files.Digits(code):
			continue
		case elapsed.MatchString(codes[id]), id == 46:
			replacement = length
		case strings.ContainsAny(code, "yd"), id >= 14 && id <= 17, id == 22, id >= 27 && id <= 31, id == 36, id >= 50 && id <= 58:
			replacement = date
		case strings.ContainsAny(code, "hs"), id >= 18 && id <= 21, id >= 32 && id <= 35, id >= 45 && id <= 47:
			replacement = clock
		}
		book.Styles.CellXfs.Xf[i].NumFmtID = replacement
	}
	return nil
}
