package load

import (
	"bytes"
	"encoding/binary"
	"errors"
	"regexp"
	"slices"

	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/cell"
	"github.com/throngdb/throng/server/files/table"
)

const rawHint = " (if it really is the ID, use --raw)"

var (
	errLostDigits = errors.New("this ID was stored as a floating-point number and may have lost digits; save the column as text" + rawHint)
	errGrouped    = errors.New("this ID looks like a number with a thousands separator; save the column without one" + rawHint)
	errUndecoded  = errors.New("this ID holds a character that was lost in decoding; check --encoding" + rawHint)
	errTotal      = errors.New("this looks like a row of totals, not a user" + rawHint)
	errNotAnID    = errors.New("this is markup, a nested value or a spreadsheet's error, not an ID" + rawHint)
)

var (
	// exponent needs a point or a sign, so that 12e45678 stays a hexadecimal ID.
	exponent = regexp.MustCompile(`^[-+]?\d+([.,]\d+[eE][-+]?|[eE]\+)\d{1,3}$`)
	// grouped leaves out dots that repeat, as in 192.168.100.200.
	grouped = regexp.MustCompile(`^[1-9]\d{0,2}(\.\d{3}|([,'’\x{a0}\x{202f}]\d{3})+(\.0+)?)$`)
	whole   = regexp.MustCompile(`^-?(0|[1-9]\d*)[.,]0+$`)
	// markup is a code fence, JSON or the start of an array, or a row of a table in a box.
	markup = regexp.MustCompile(`^(\x60{3}.*|\{\s*".*|\[(.*\]|[^\]]*)|\| .* \|)$`)
)

// shortInteger reads most integer IDs of up to nine digits without a loop,
// whose end the processor could not predict. It looks at a whole word, so it
// declines a cell too near the end of its buffer.
func shortInteger(id []byte) (uint32, bool) {
	n := len(id)
	if n == 0 || n > 9 || cap(id) < 8 || id[0]-'1' > 8 {
		return 0, false
	}
	var ninth uint32
	if n == 9 {
		ninth, id, n = uint32(id[0]-'0')*1e8, id[1:], 8
	}
	// Shifting drops the bytes past the ID, and puts zeros before it.
	word := (binary.LittleEndian.Uint64(id[:8]) ^ 0x3030303030303030) << (64 - 8*n)
	if (word+0x7676767676767676|word)&0x8080808080808080 != 0 {
		return 0, false
	}
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return ninth + uint32(word*10000+word>>32), true
}

// cleanID undoes what spreadsheets and data frames do to an ID, or refuses it
// where that cannot be done. Cheap tests keep most IDs from the patterns.
func cleanID(id []byte) ([]byte, error) {
	switch c := id[0]; {
	case cell.IsSheetError(id), table.IsFrame(id):
		return nil, errNotAnID
	case c == '`' || c == '{' || c == '[' || c == '|':
		if markup.Match(id) {
			return nil, errNotAnID
		}
	case len(id) <= len("Grand Total") && slices.Contains(totalWords, string(id)):
		return nil, errTotal
	case c == '=' && len(id) > 3 && id[1] == '"' && id[len(id)-1] == '"':
		return id[2 : len(id)-1], nil // ="007" is how a CSV keeps zeros from Excel.
	case c-'0' <= 9 || c == '-' || c == '+':
		// Most numbers in files look like 17850.0, so that is tried first.
		if number, ok := bytes.CutSuffix(id, []byte(".0")); ok && c != '0' && files.Digits(number) {
			return exactNumber(number)
		}
		if !mayBeNumber(id) {
			break
		}
		switch {
		case exponent.Match(id):
			return nil, errLostDigits
		case grouped.Match(id):
			return nil, errGrouped
		case whole.Match(id):
			return exactNumber(id[:bytes.IndexAny(id, ".,")])
		}
	}
	if bytes.Contains(id, []byte("\ufffd")) {
		return nil, errUndecoded
	}
	return id, nil
}

// mayBeNumber reports whether an ID has a number's punctuation and nothing else.
func mayBeNumber(id []byte) bool {
	punctuated := false
	for _, c := range id[1:] {
		switch {
		case c-'0' <= 9, c|0x20 == 'e':
		case c == '.', c == ',', c == '+', c == '\'', c >= 0x80:
			punctuated = true
		case c != '-':
			return false
		}
	}
	return punctuated
}

// exactNumber refuses digits from 2^53 up, where a float no longer holds them all.
func exactNumber(number []byte) ([]byte, error) {
	const limit = "9007199254740992"
	digits := bytes.TrimPrefix(number, []byte("-"))
	if len(digits) > len(limit) || len(digits) == len(limit) && string(digits) >= limit {
		return nil, errLostDigits
	}
	return number, nil
}

// totalWords have a capital, which keeps them apart from most user names.
var totalWords = []string{
	"Total", "Total:", "TOTAL", "TOTAL:", "Totals", "Subtotal", "Grand Total", "Grand total", "Sum", "Sum:", "SUM",
	"Summe", "Gesamt", "Ergebnis", "Totale", "Totaal", "合計", "合计", "总计",
}

func isInteger(id []byte) bool { return files.Digits(bytes.TrimPrefix(id, []byte("-"))) }

// isWord reports whether an ID could be a name or a country's code, beside which
// NA or None may be a user too. Beside addresses and keys they are not.
func isWord(id []byte) bool {
	return !slices.ContainsFunc(id, func(c byte) bool { return c-'0' <= 9 || c == '@' })
}
