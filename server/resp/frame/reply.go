package frame

import (
	"math"
	"strconv"
	"strings"
)

// Replies collects replies in the protocol version that a client has chosen.
type Replies struct {
	Bytes []byte
	RESP3 bool
}

func (w *Replies) line(symbol byte, n int64) {
	w.Bytes = append(strconv.AppendInt(append(w.Bytes, symbol), n, 10), '\r', '\n')
}

func (w *Replies) either(resp2, resp3 string) {
	if w.RESP3 {
		resp2 = resp3
	}
	w.Bytes = append(w.Bytes, resp2...)
}

// Status adds a line of text without control characters.
func (w *Replies) Status(text string) {
	w.Bytes = append(append(append(w.Bytes, '+'), text...), '\r', '\n')
}

// OK adds that status.
func (w *Replies) OK() { w.Status("OK") }

// Error adds an error, which starts with a code such as ERR. Control characters
// become spaces, since they could end the line or drive a terminal.
func (w *Replies) Error(text string) {
	w.Bytes = append(w.Bytes, '-')
	for _, b := range []byte(text) {
		if b < ' ' || b == 0x7f {
			b = ' '
		}
		w.Bytes = append(w.Bytes, b)
	}
	w.Bytes = append(w.Bytes, '\r', '\n')
}

// Int adds an integer.
func (w *Replies) Int(n int64) { w.line(':', n) }

// Flag adds 1 or 0.
func (w *Replies) Flag(set bool) {
	if set {
		w.Bytes = append(w.Bytes, ":1\r\n"...)
	} else {
		w.Bytes = append(w.Bytes, ":0\r\n"...)
	}
}

// Text adds a string.
func (w *Replies) Text(text string) {
	w.line('$', int64(len(text)))
	w.Bytes = append(append(w.Bytes, text...), '\r', '\n')
}

// Texts adds an array of strings.
func (w *Replies) Texts(texts ...string) {
	w.Array(len(texts))
	for _, text := range texts {
		w.Text(text)
	}
}

// Filled adds a string of the n bytes that fill appends.
func (w *Replies) Filled(n uint64, fill func([]byte) []byte) {
	w.line('$', int64(n))
	w.Bytes = append(fill(w.Bytes), '\r', '\n')
}

// Document adds text for people to read.
func (w *Replies) Document(text string) {
	if !w.RESP3 {
		w.Text(text)
		return
	}
	w.line('=', int64(len("txt:")+len(text)))
	w.Bytes = append(w.Bytes, "txt:"+text+"\r\n"...)
}

// Null adds the absence of a string.
func (w *Replies) Null() { w.either("$-1\r\n", "_\r\n") }

// NullArray adds the absence of an array.
func (w *Replies) NullArray() { w.either("*-1\r\n", "_\r\n") }

// Array starts a list of n replies.
func (w *Replies) Array(n int) { w.line('*', int64(n)) }

// Set starts n replies that have no order.
func (w *Replies) Set(n int) {
	if w.RESP3 {
		w.line('~', int64(n))
	} else {
		w.Array(n)
	}
}

// Map starts n pairs of replies.
func (w *Replies) Map(n int) {
	if w.RESP3 {
		w.line('%', int64(n))
	} else {
		w.Array(2 * n)
	}
}

// Double adds a finite number.
func (w *Replies) Double(f float64) {
	if text := spell(f); w.RESP3 {
		w.Bytes = append(w.Bytes, ","+text+"\r\n"...)
	} else {
		w.Text(text)
	}
}

// spell gives a number an exponent where Redis does.
func spell(f float64) string {
	plain := strconv.FormatFloat(f, 'f', -1, 64)
	if _, decimals, _ := strings.Cut(plain, "."); len(decimals) < 7 || math.Abs(f) >= 1e-3 {
		return plain
	}
	return strings.Replace(strconv.FormatFloat(f, 'e', -1, 64), "e-0", "e-", 1)
}
