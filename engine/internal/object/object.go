// Package object holds the engine's bulk data: immutable byte strings that are
// loaded on first use, leave memory when cold, and are deleted from the store
// once neither a checkpoint nor any version in memory refers to them.
//
// Loading happens deep inside loops that have no other way to fail, so Bytes
// reports a failure by panicking. Every entry point of the engine, and every
// goroutine that it starts, turns that back into an error with Catch.
package object

import (
	"fmt"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/throngdb/throng/store"
)

// Object is one immutable byte string.
type Object struct {
	data  atomic.Pointer[byte] // nil while it is only in the store
	size  int
	used  atomic.Bool // read since eviction last passed by
	saved atomic.Bool
	stale atomic.Bool // to be unloaded once it is saved

	// Set once, before saved.
	pool *Pool
	id   uint64

	// Guarded by pool.mu.
	needs   int32 // references from the last checkpoint
	watched bool  // has a cleanup that will delete it
}

// New makes an object from a copy of the parts, which must not all be empty.
func New(parts ...[]byte) *Object {
	o := new(Object)
	for _, part := range parts {
		o.size += len(part)
	}
	data := allocate(o.size)[:0]
	for _, part := range parts {
		data = append(data, part...)
	}
	o.data.Store(&data[0])
	return o
}

// Size returns the object's length without loading it.
func (o *Object) Size() int { return o.size }

// Bytes returns the contents, which must not be changed.
func (o *Object) Bytes() []byte {
	data := o.data.Load()
	if data == nil || !o.used.Load() {
		data = o.touch()
	}
	return unsafe.Slice(data, o.size)
}

// Preload loads the contents, unless another goroutine has set out to.
func (o *Object) Preload() {
	if !o.used.Swap(true) {
		o.touch()
	}
}

// Glance is Bytes for contents that will not be needed again soon. If they are
// not loaded, it reads them into the buffer, and displaces nothing.
func (o *Object) Glance(buffer *[]byte) []byte {
	data := o.Peek()
	if data == nil {
		var err error
		if data, err = o.AppendStored((*buffer)[:0]); err != nil {
			panic(failure{err})
		}
		*buffer = data
	}
	return data
}

func (o *Object) touch() *byte {
	o.used.Store(true)
	if data := o.data.Load(); data != nil {
		return data
	}
	data, err := o.read(allocate)
	collapseIntoHugePages(data)
	if err != nil {
		panic(failure{err})
	}
	if o.data.CompareAndSwap(nil, &data[0]) {
		o.pool.admit(o)
	}
	return &data[0]
}

func (o *Object) read(allocate func(size int) []byte) ([]byte, error) {
	data, err := o.pool.store.Object(o.id, allocate)
	if err != nil && o.pool.isCondemned(o.id) {
		err = ErrErased
	} else if err == nil && len(data) != o.size {
		err = fmt.Errorf("%w: object %d has %d bytes, not %d", store.ErrDamaged, o.id, len(data), o.size)
	}
	return data, err
}

// AppendStored appends the contents as the store has them, or from memory if
// they have yet to be saved. It displaces nothing that is loaded.
func (o *Object) AppendStored(to []byte) ([]byte, error) {
	if data := o.Peek(); !o.saved.Load() {
		return append(to, data...), nil
	}
	start := len(to)
	_, err := o.read(func(size int) []byte {
		to = slices.Grow(to, size)[:start+size]
		return to[start:]
	})
	return to, err
}

type failure struct{ err error }

// Catch stores the failure of a Bytes call in *err. It must be deferred.
func Catch(err *error) {
	if r := recover(); r != nil {
		f, ok := r.(failure)
		if !ok {
			panic(r)
		}
		*err = f.err
	}
}

// Peek returns the contents if they are in memory, and does not count as a use.
func (o *Object) Peek() []byte {
	if data := o.data.Load(); data != nil {
		return unsafe.Slice(data, o.size)
	}
	return nil
}

// Unload frees the memory of an object that newer versions have replaced, as soon
// as the store has it. A checkpoint would otherwise keep it until the next.
func (o *Object) Unload() {
	if o == nil {
		return
	}
	if o.stale.Store(true); o.saved.Load() {
		o.data.Store(nil)
	}
}

func allocate(size int) []byte {
	// Rounding up keeps 64-bit views of small objects aligned.
	data := make([]byte, size, (size+15)&^15)
	preferHugePages(data)
	return data
}

// View reinterprets aligned little-endian bytes as numbers.
func View[T uint16 | uint32 | uint64](data []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(T(0))))
}

// Raw is the reverse of View.
func Raw[T uint16 | uint32 | uint64](numbers []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*int(unsafe.Sizeof(T(0))))
}
