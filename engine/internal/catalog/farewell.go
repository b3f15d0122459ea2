package catalog

import (
	"crypto/aes"
	"crypto/cipher"
	"fmt"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/wire"
	"github.com/throngdb/throng/store"
)

// Farewell is what a feed needs to tell its receiver to drop some erased users:
// their values in the columns that it knows them by or, without any, their IDs.
//
// Those are encrypted, so that no search of a disk or a backup turns them up. The
// key lies beside them, so they are gone only when the farewell is.
type Farewell struct {
	Form    string
	Columns []string
	secret  secret
	sealed  []byte
}

// NewFarewell returns the farewell for some of a holding's users.
func (c *Catalog) NewFarewell(h Holding, users *bitmap.Bitmap) Farewell {
	f, sources := Farewell{Form: h.Form, secret: newSecret()}, h.Columns
	for _, source := range sources {
		f.Columns = append(f.Columns, source.Name)
	}
	if len(sources) == 0 {
		sources = []Source{{}}
	}
	var w wire.Writer
	for _, source := range sources {
		speller := c.Speller(source)
		var values []string
		for key, offsets := range users.Offsets() {
			values = speller.Append(values, key, offsets)
		}
		w.Texts(values)
	}
	f.sealed = f.cipher().Seal(nil, nil, w.Bytes, nil)
	return f
}

func (f *Farewell) cipher() cipher.AEAD {
	block, _ := aes.NewCipher(f.secret[:]) // these fail only for a wrong size
	gcm, _ := cipher.NewGCMWithRandomNonce(block)
	return gcm
}

// Open returns, for each column or else for the IDs, a value for each user.
func (f *Farewell) Open() ([][]string, error) {
	data, err := f.cipher().Open(nil, nil, f.sealed, nil)
	if err != nil {
		return nil, fmt.Errorf("%w: the exit of an erased user cannot be read", store.ErrDamaged)
	}
	r, columns := &wire.Reader{Bytes: data}, make([][]string, max(1, len(f.Columns)))
	for i := range columns {
		if columns[i] = r.Texts(); len(columns[i]) != len(columns[0]) {
			r.Fail()
		}
	}
	return columns, r.Close()
}

func encodeFarewells(w *wire.Writer, all []Farewell) {
	w.Len(len(all))
	for _, f := range all {
		w.Text(f.Form)
		w.Texts(f.Columns)
		w.Text(string(f.secret[:]))
		w.Text(string(f.sealed))
	}
}

func decodeFarewells(r *wire.Reader) (all []Farewell) {
	for range r.Len() {
		all = append(all, Farewell{r.Text(), r.Texts(), decodeSecret(r), []byte(r.Text())})
	}
	return all
}
