package frame

import (
	"bytes"
	"encoding/hex"
	"strings"
)

const spaces = " \t\r\n\v\f"

// Words splits a line as redis-cli does. A word may end in a quoted part, and
// double quotes take escapes such as \n and \xff.
func Words(line []byte) (words [][]byte, ok bool) {
	for {
		if line = bytes.TrimLeft(line, spaces); len(line) == 0 {
			return words, true
		}
		end := bytes.IndexAny(line, spaces+`"'`)
		if end < 0 {
			end = len(line)
		}
		word := append([]byte{}, line[:end]...)
		if line = line[end:]; len(line) > 0 && !isSpace(line[0]) {
			if word, line, ok = appendQuoted(word, line[0], line[1:]); !ok {
				return nil, false
			}
		}
		words = append(words, word)
	}
}

func isSpace(b byte) bool { return strings.IndexByte(spaces, b) >= 0 }

func appendQuoted(word []byte, quote byte, line []byte) (_, rest []byte, ok bool) {
	for len(line) > 0 && line[0] != quote {
		b, width := line[0], 1
		if b == '\\' && len(line) > 1 && (quote == '"' || line[1] == quote) {
			b, width = unescape(line[1:])
		}
		word, line = append(word, b), line[width:]
	}
	if len(line) == 0 || len(line) > 1 && !isSpace(line[1]) {
		return nil, nil, false
	}
	return word, line[1:], true
}

// unescape reads what follows a backslash. The width includes that.
func unescape(text []byte) (b byte, width int) {
	if text[0] == 'x' && len(text) > 2 {
		if decoded, err := hex.AppendDecode(nil, text[1:3]); err == nil {
			return decoded[0], 4
		}
	}
	if i := strings.IndexByte("nrtba", text[0]); i >= 0 {
		return "\n\r\t\b\a"[i], 2
	}
	return text[0], 2
}

// AppendWord appends a word in the double quotes that Words reads. The result
// is all printable ASCII.
func AppendWord(dst, word []byte) []byte {
	dst = append(dst, '"')
	for _, b := range word {
		if i := strings.IndexByte("\n\r\t\b\a\"\\", b); i >= 0 {
			dst = append(dst, '\\', `nrtba"\`[i])
		} else if b < ' ' || b > '~' {
			dst = hex.AppendEncode(append(dst, `\x`...), []byte{b})
		} else {
			dst = append(dst, b)
		}
	}
	return append(dst, '"')
}
