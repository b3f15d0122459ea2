// Package wire encodes log entries and checkpoint records as varints, strings
// and references to objects.
package wire

import (
	"encoding/binary"
	"fmt"

	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/store"
)

// Writer builds one encoding. Its first error sticks.
type Writer struct {
	// Save stores an object that the encoding refers to, and returns its ID.
	Save func(*object.Object) (uint64, error)
	// Visit, if set, is shown the objects instead, and nothing is saved.
	Visit   func(*object.Object)
	Bytes   []byte
	Objects []*object.Object
	Err     error
}

// Uint appends a number.
func (w *Writer) Uint(n uint64) { w.Bytes = binary.AppendUvarint(w.Bytes, n) }

// Int appends a signed number.
func (w *Writer) Int(n int64) { w.Bytes = binary.AppendVarint(w.Bytes, n) }

// Len appends the length of a list, each item of which takes a byte or more.
func (w *Writer) Len(n int) { w.Uint(uint64(n)) }

// Bool appends a flag.
func (w *Writer) Bool(b bool) {
	if b {
		w.Uint(1)
	} else {
		w.Uint(0)
	}
}

// Text appends a string.
func (w *Writer) Text(s string) {
	w.Len(len(s))
	w.Bytes = append(w.Bytes, s...)
}

// Texts appends a list of strings.
func (w *Writer) Texts(list []string) {
	w.Len(len(list))
	for _, s := range list {
		w.Text(s)
	}
}

// Uints appends a list of numbers.
func (w *Writer) Uints(list []uint64) {
	w.Len(len(list))
	for _, n := range list {
		w.Uint(n)
	}
}

// Object saves o and appends a reference to it.
func (w *Writer) Object(o *object.Object) {
	if w.Visit != nil {
		w.Visit(o)
	}
	if w.Visit != nil || w.Err != nil {
		return
	}
	var id uint64
	id, w.Err = w.Save(o)
	w.Uint(id)
	w.Uint(uint64(o.Size()))
	w.Objects = append(w.Objects, o)
}

// Reader reads what a Writer wrote. Past a mistake it returns zeros, and Close
// reports it.
type Reader struct {
	// Resolve gives the one handle of a stored object.
	Resolve func(id uint64, size int) *object.Object
	Bytes   []byte
	bad     bool
}

// Fail marks the encoding as damaged.
func (r *Reader) Fail() { r.bad, r.Bytes = true, nil }

// Close reports whether the encoding was read whole and without a mistake.
func (r *Reader) Close() error {
	if r.bad || len(r.Bytes) > 0 {
		return fmt.Errorf("%w: a record cannot be decoded", store.ErrDamaged)
	}
	return nil
}

// Uint reads a number.
func (r *Reader) Uint() uint64 {
	n, size := binary.Uvarint(r.Bytes)
	if size <= 0 {
		r.Fail()
		return 0
	}
	r.Bytes = r.Bytes[size:]
	return n
}

// Int reads a signed number.
func (r *Reader) Int() int64 {
	n := r.Uint()
	return int64(n>>1) ^ -int64(n&1)
}

// Len reads the length of a list.
func (r *Reader) Len() int {
	n := r.Uint()
	if n > uint64(len(r.Bytes)) {
		r.Fail()
		return 0
	}
	return int(n)
}

// Bool reads a flag.
func (r *Reader) Bool() bool { return r.Uint() != 0 }

// Text reads a string.
func (r *Reader) Text() string {
	n := r.Len()
	s := string(r.Bytes[:n])
	r.Bytes = r.Bytes[n:]
	return s
}

// Texts reads a list of strings.
func (r *Reader) Texts() []string {
	list := make([]string, r.Len())
	for i := range list {
		list[i] = r.Text()
	}
	return list
}

// Uints reads a list of numbers.
func (r *Reader) Uints() (list []uint64) {
	for range r.Len() {
		list = append(list, r.Uint())
	}
	return list
}

// Object reads a reference to an object.
func (r *Reader) Object() *object.Object { return r.Resolve(r.Uint(), int(r.Uint())) }
