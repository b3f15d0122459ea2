// Package dictionary numbers texts in the order they are first seen.
//
// A Dictionary is immutable, and all of it lies in objects, so it loads lazily
// and gives the garbage collector nothing to scan. Texts are kept in pages by
// code. The index from text to code is a few sorted runs of hashes, each match
// checked against the text itself.
package dictionary

import (
	"errors"
	"iter"
	"math"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/radix"
	"github.com/throngdb/throng/engine/internal/wire"
	"github.com/throngdb/throng/engine/value"
)

// Missing is the code that Lookup gives a text that has none.
const Missing = math.MaxUint32

// ErrFull means that every code is taken.
var ErrFull = errors.New("the dictionary is full: it holds 4,294,967,295 texts")

// Dictionary maps texts to codes and back. The zero value is empty.
type Dictionary struct {
	// Folded makes texts that differ only in case or Unicode form share a hash,
	// which Alike needs. They still get codes of their own.
	Folded bool

	size uint32
	full []*object.Object // pages of pageTexts texts
	tail *object.Object   // the texts after them, if any
	runs []run            // largest first
}

// A page is pageTexts+1 offsets, then the texts end to end.
const (
	pageTexts  = 1024
	pageHeader = (pageTexts + 1) * 4
)

// Len returns how many texts there are. Their codes count from zero.
func (d *Dictionary) Len() int { return int(d.size) }

// Size returns how many bytes the dictionary takes when all of it is loaded.
func (d *Dictionary) Size() (bytes int) {
	for o := range d.Objects() {
		bytes += o.Size()
	}
	return bytes
}

// Text returns the text with a code. It shares its page's memory.
func (d *Dictionary) Text(code uint32) string { return textIn(d.pageOf(code).Bytes(), code) }

func (d *Dictionary) pageOf(code uint32) *object.Object {
	if i := int(code / pageTexts); i < len(d.full) {
		return d.full[i]
	}
	return d.tail
}

func textIn(data []byte, code uint32) string {
	offsets := object.View[uint32](data[:pageHeader])[code%pageTexts:]
	text := data[pageHeader:][offsets[0]:offsets[1]]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// Lookup returns each text's code, or Missing.
func (d *Dictionary) Lookup(texts []string) []uint32 {
	return d.lookup(texts, d.sortedHashes(texts), nil)
}

// sortedHashes returns an entry for each text, with its index as the code.
func (d *Dictionary) sortedHashes(texts []string) []uint64 {
	entries := make([]uint64, len(texts))
	for i, text := range texts {
		if d.Folded {
			text = value.Fold(text)
		}
		entries[i] = xxhash.Sum64String(text)&hashMask | uint64(i)
	}
	radix.Sort(entries, 32)
	return entries
}

func (d *Dictionary) lookup(texts []string, hashes []uint64, overflow *object.Overflow) []uint32 {
	codes := slices.Repeat([]uint32{Missing}, len(texts))
	inPassing := outgrows(d.Len(), overflow)
	var page *object.Object
	var data, buffer []byte
	for _, match := range d.matches(hashes, overflow) {
		code, i := uint32(match>>32), uint32(match)
		switch next := d.pageOf(code); {
		case next == page:
		case inPassing:
			page, data = next, next.Glance(&buffer)
		default:
			page, data = next, next.Bytes()
		}
		if textIn(data, code) == texts[i] {
			codes[i] = code
		}
	}
	return codes
}

// matches returns code<<32|index for each text that has one of the hashes. They
// come in code order, so that checking them loads each page once.
func (d *Dictionary) matches(hashes []uint64, overflow *object.Overflow) (matches []uint64) {
	for _, r := range d.runs {
		if outgrows(r.size, overflow) {
			matches = r.appendMatchesInPassing(matches, hashes)
		} else {
			matches = r.appendMatches(matches, hashes)
		}
	}
	radix.Sort(matches, 32)
	return matches
}

// Alike returns the ascending codes of the texts that equal one of the given
// ones but for case or Unicode form. The dictionary must be Folded.
func (d *Dictionary) Alike(texts ...string) (codes []uint32) {
	for _, match := range d.matches(d.sortedHashes(texts), nil) {
		if code := uint32(match >> 32); value.Fold(d.Text(code)) == value.Fold(texts[uint32(match)]) {
			codes = append(codes, code)
		}
	}
	return slices.Compact(codes)
}

// Intern returns a dictionary that holds the texts, and their codes.
//
// The two may share the memory past the end of d's page list, so of all the
// dictionaries made from d, only the latest may be kept.
func (d *Dictionary) Intern(texts []string) (*Dictionary, []uint32, error) {
	return d.intern(texts, d.full, nil)
}

// InternSpilling is Intern for large batches. It gives the overflow each page as
// it is made, and its result may be kept beside any other.
func (d *Dictionary) InternSpilling(texts []string, overflow *object.Overflow) (*Dictionary, []uint32, error) {
	return d.intern(texts, slices.Clip(d.full), overflow)
}

// intern appends the new pages to full, which lists d's own.
func (d *Dictionary) intern(texts []string, full []*object.Object, overflow *object.Overflow) (*Dictionary, []uint32, error) {
	hashes := d.sortedHashes(texts)
	codes := d.lookup(texts, hashes, overflow)
	firsts := firstOccurrences(texts, hashes, codes)
	fresh := make([]uint32, 0, len(texts)) // indexes
	for i := range texts {
		switch {
		case codes[i] != Missing:
		case int(firsts[i]) < i:
			codes[i] = codes[firsts[i]]
		case d.Len()+len(fresh) == Missing:
			return nil, nil, ErrFull
		default:
			codes[i] = d.size + uint32(len(fresh))
			fresh = append(fresh, uint32(i))
		}
	}
	if len(fresh) == 0 {
		return d, codes, nil
	}
	entries := hashes[:0]
	for _, h := range hashes {
		if i := uint32(h); codes[i] >= d.size && firsts[i] == i {
			entries = append(entries, h&hashMask|uint64(codes[i]))
		}
	}
	next := *d
	next.full = full
	next.appendTexts(texts, fresh, overflow)
	next.runs = withRun(d.runs, entries, overflow)
	return &next, codes, nil
}

// firstOccurrences gives, for each text without a code, the index at which the
// batch first has it.
func firstOccurrences(texts []string, hashes []uint64, codes []uint32) []uint32 {
	firsts := make([]uint32, len(texts))
	var distinct []uint32 // among the entries with the current hash
	for at, h := range hashes {
		if at > 0 && (h^hashes[at-1])&hashMask != 0 {
			distinct = distinct[:0]
		}
		i := uint32(h)
		if codes[i] != Missing {
			continue
		}
		if seen := slices.IndexFunc(distinct, func(j uint32) bool { return texts[j] == texts[i] }); seen >= 0 {
			firsts[i] = distinct[seen]
		} else {
			firsts[i], distinct = i, append(distinct, i)
		}
	}
	return firsts
}

func (d *Dictionary) appendTexts(texts []string, chosen []uint32, overflow *object.Overflow) {
	var offsets [pageTexts + 1]uint32
	var joined []byte
	if d.tail != nil {
		data := d.tail.Bytes()
		copy(object.Raw(offsets[:]), data)
		joined = slices.Clone(data[pageHeader:])
	}
	for _, i := range chosen {
		joined = append(joined, texts[i]...)
		offsets[d.size%pageTexts+1] = uint32(len(joined))
		if d.size++; d.size%pageTexts == 0 {
			d.full = append(d.full, overflow.Shed(object.New(object.Raw(offsets[:]), joined)))
			joined = joined[:0]
			clear(offsets[:])
		}
	}
	d.tail = nil
	if d.size%pageTexts != 0 {
		d.tail = object.New(object.Raw(offsets[:]), joined)
	}
}

// Objects yields everything that the dictionary is stored in.
func (d *Dictionary) Objects() iter.Seq[*object.Object] {
	return func(yield func(*object.Object) bool) {
		lists := [][]*object.Object{d.full}
		if d.tail != nil {
			lists = append(lists, []*object.Object{d.tail})
		}
		for _, r := range d.runs {
			lists = append(lists, r.pages)
		}
		for _, list := range lists {
			for _, o := range list {
				if !yield(o) {
					return
				}
			}
		}
	}
}

// Encode writes what Decode reads.
func (d *Dictionary) Encode(w *wire.Writer) {
	w.Bool(d.Folded)
	w.Len(len(d.full))
	for _, page := range d.full {
		w.Object(page)
	}
	if w.Uint(uint64(d.size % pageTexts)); d.tail != nil {
		w.Object(d.tail)
	}
	w.Len(len(d.runs))
	for _, r := range d.runs {
		w.Len(len(r.pages))
		for i, page := range r.pages {
			w.Uint(uint64(r.lasts[i]))
			w.Object(page)
		}
	}
}

// Decode reads a dictionary without loading any of its objects.
func Decode(in *wire.Reader) *Dictionary {
	d := &Dictionary{Folded: in.Bool()}
	for range in.Len() {
		d.full = append(d.full, in.Object())
	}
	if d.size = uint32(len(d.full))*pageTexts + uint32(in.Uint()); d.size%pageTexts != 0 {
		d.tail = in.Object()
	}
	for range in.Len() {
		var r run
		for range in.Len() {
			r.add(uint32(in.Uint()), in.Object())
		}
		d.runs = append(d.runs, r)
	}
	return d
}
