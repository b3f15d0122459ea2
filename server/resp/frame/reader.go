// Package frame is the Redis protocol's syntax: it cuts a stream into commands
// and spells replies in RESP2 or RESP3.
package frame

import (
	"bytes"
	"io"
)

// Limits bound one command.
type Limits struct {
	Arguments, ArgumentBytes, CommandBytes int
	// excuse starts the error for a command that is past them.
	excuse string
}

var (
	// Member is the limits for a caller who has signed in.
	Member = Limits{1 << 22, 512 << 20, 1 << 30, "invalid"}
	// Stranger is the limits before that, which leave room for HELLO.
	Stranger = Limits{10, 16 << 10, 256 << 10, "unauthenticated"}
)

const (
	maxLine = 64 << 10

	// The buffer grows up to busyBuffer while reads fill it, so that a long
	// pipeline is synced in large parts. It grows further only for one command.
	firstBuffer = 4 << 10
	busyBuffer  = 256 << 10
)

// Error is a mistake in the stream, after which nothing more can be read.
type Error string

func (e Error) Error() string { return "Protocol error: " + string(e) }

// Reader cuts a stream into commands. Its memory follows the bytes that have
// arrived, whatever lengths they announce.
type Reader struct {
	Limits Limits

	data  []byte
	start int      // of the command being read
	arena [][]byte // the arguments handed out since the last Fill

	// How far that command has been read, counted from start.
	read    int
	missing int // arguments
	spans   []span
}

type span struct{ first, end int32 }

// Fill reads once from source. The arguments of earlier commands become invalid.
func (r *Reader) Fill(source io.Reader) error {
	rest, size := r.data[r.start:], cap(r.data)
	switch {
	case len(rest) == size || len(r.data) == size && size < busyBuffer:
		size = max(firstBuffer, 2*size)
	case size > busyBuffer && len(rest) < firstBuffer:
		size = firstBuffer
	}
	if size != cap(r.data) {
		r.data, r.arena = append(make([]byte, 0, size), rest...), nil
		r.spans = append([]span(nil), r.spans...)
	} else if r.start > 0 {
		r.data = r.data[:copy(r.data, rest)]
	}
	r.start, r.arena = 0, r.arena[:0]
	n, err := source.Read(r.data[len(r.data):size])
	if r.data = r.data[:len(r.data)+n]; n > 0 {
		return nil
	}
	return err
}

// Next returns the next command that has arrived whole, or nil.
func (r *Reader) Next() (args [][]byte, err error) {
	for r.start < len(r.data) && len(args) == 0 {
		var whole bool
		if r.data[r.start] == '*' {
			args, whole, err = r.array(r.data[r.start:])
		} else {
			args, whole, err = r.inline(r.data[r.start:])
		}
		if !whole {
			return nil, err
		}
		r.start, r.read, r.spans = r.start+r.read, 0, r.spans[:0]
	}
	if len(args) == 0 {
		return nil, nil
	}
	return args, nil
}

func (r *Reader) array(data []byte) (_ [][]byte, whole bool, _ error) {
	if r.read == 0 {
		n, width, ok := header(data)
		switch {
		case width == 0 && len(data) > maxLine:
			return nil, false, Error("too big mbulk count string")
		case width == 0:
			return nil, false, nil
		case !ok:
			return nil, false, Error("invalid multibulk length")
		case n > int64(r.Limits.Arguments):
			return nil, false, Error(r.Limits.excuse + " multibulk length")
		}
		r.read, r.missing = width, int(max(n, 0))
	}
	for ; r.missing > 0; r.missing-- {
		rest := data[r.read:]
		n, width, ok := header(rest)
		switch {
		case width == 0 && len(rest) > maxLine:
			return nil, false, Error("too big bulk count string")
		case width == 0:
			return nil, false, nil
		case rest[0] != '$':
			return nil, false, Error("expected '$', got '" + string(rest[:1]) + "'")
		case !ok || n < 0:
			return nil, false, Error("invalid bulk length")
		case n > int64(r.Limits.ArgumentBytes) || r.read+int(n) > r.Limits.CommandBytes:
			return nil, false, Error(r.Limits.excuse + " bulk length")
		}
		end := width + int(n)
		if len(rest) < end+2 {
			return nil, false, nil
		}
		if rest[end] != '\r' || rest[end+1] != '\n' {
			return nil, false, Error("an argument is longer than its stated length")
		}
		r.spans = append(r.spans, span{int32(r.read + width), int32(r.read + end)})
		r.read += end + 2
	}
	first := len(r.arena)
	for _, s := range r.spans {
		r.arena = append(r.arena, data[s.first:s.end:s.end])
	}
	return r.arena[first:len(r.arena):len(r.arena)], true, nil
}

// header reads a line of one symbol and a number. Its width is 0 until it is whole.
func header(data []byte) (n int64, width int, ok bool) {
	if len(data) > 4 { // Most have a digit or two.
		first, second := int64(data[1]-'0'), int64(data[2]-'0')
		switch {
		case data[0] == '\n' || first > 9:
		case string(data[2:4]) == "\r\n":
			return first, 4, true
		case first > 0 && second <= 9 && string(data[3:5]) == "\r\n":
			return 10*first + second, 5, true
		}
	}
	for i := range min(len(data), maxLine+1) {
		if data[i] == '\n' {
			if i >= 2 && data[i-1] == '\r' {
				n, ok = Int(data[1 : i-1])
			}
			return n, i + 1, ok
		}
	}
	return 0, 0, false
}

// Int reads an integer as Redis does: only in the one way that it would write it.
func Int(text []byte) (int64, bool) {
	digits, negative := text, len(text) > 0 && text[0] == '-'
	if negative {
		digits = text[1:]
	}
	if len(digits) == 0 || len(digits) > 19 || digits[0] == '0' && len(text) > 1 {
		return 0, false
	}
	var n uint64
	for _, digit := range digits {
		if digit -= '0'; digit > 9 {
			return 0, false
		}
		n = n*10 + uint64(digit)
	}
	if negative {
		return -int64(n), n <= 1<<63
	}
	return int64(n), n < 1<<63
}

func (r *Reader) inline(data []byte) (_ [][]byte, whole bool, _ error) {
	end := bytes.IndexByte(data[:min(len(data), maxLine+1)], '\n')
	if end < 0 && len(data) > maxLine {
		return nil, false, Error("too big inline request")
	} else if end < 0 {
		return nil, false, nil
	}
	args, ok := Words(data[:end])
	if !ok {
		return nil, false, Error("unbalanced quotes in request")
	}
	r.read = end + 1
	return args, true, nil
}
