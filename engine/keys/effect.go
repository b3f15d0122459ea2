package keys

import (
	"errors"
	"math"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/wire"
)

// These numbers are stored. Effects up to placeEffect concern the key that the
// last keyEffect named.
const (
	setBitEffect = iota + 1
	clearBitEffect
	setEffect
	writeEffect
	combineEffect
	expireEffect
	deleteEffect
	moveEffect
	placeEffect

	keyEffect
	settleEffect
	flushEffect
	adoptEffect
	abandonEffect
)

var errEffect = errors.New("an effect on a key cannot be repeated")

// effect starts the log of a change to k.
func (k *Key) effect(code uint64) *wire.Writer {
	k.touch()
	log := &k.tx.log
	if k.tx.logged != k {
		k.tx.logged = k
		log.Uint(keyEffect)
		log.Text(k.name)
	}
	log.Uint(code)
	return log
}

func logBytes(w *wire.Writer, data []byte) {
	w.Len(len(data))
	w.Bytes = append(w.Bytes, data...)
}

func readBytes(r *wire.Reader) (data []byte) {
	n := r.Len()
	data, r.Bytes = r.Bytes[:n], r.Bytes[n:]
	return data
}

// Replay repeats the effects of a Tx that began with the same catalog and clock.
func (tx *Tx) Replay(effects []byte) (err error) {
	var k *Key
	r := &wire.Reader{Bytes: effects}
	for len(r.Bytes) > 0 && err == nil {
		code := r.Uint()
		if code < keyEffect && k != nil {
			err = k.replay(code, r)
			continue
		}
		switch k = nil; code {
		case keyEffect:
			k = tx.Key(readBytes(r))
		case settleEffect:
			tx.settle()
		case flushEffect:
			err = tx.Flush()
		case adoptEffect:
			_, err = tx.Adopt(catalog.DecodeAdoption(r))
		case abandonEffect:
			err = tx.Abandon(r.Text())
		default:
			r.Fail()
		}
	}
	if err != nil {
		return err
	}
	return r.Close()
}

func (k *Key) replay(code uint64, r *wire.Reader) error {
	switch code {
	case setBitEffect, clearBitEffect:
		offset := r.Uint()
		if offset/8 >= MaxBytes || k.Kind() == Places {
			return errEffect
		}
		k.SetBit(offset, code == setBitEffect)
	case setEffect:
		k.Set(readBytes(r), r.Int(), Content(r.Bool()))
	case writeEffect:
		offset, data := r.Uint(), readBytes(r)
		if offset > MaxBytes || k.Kind() == Places {
			return errEffect
		}
		k.Write(offset, data, Content(r.Bool()))
	case combineEffect:
		op, sources := r.Uint(), make([]*Key, r.Len())
		for i := range sources {
			sources[i] = k.tx.Key(readBytes(r))
		}
		if op > uint64(Not) {
			return errEffect
		}
		k.Combine(Op(op), sources)
	case expireEffect:
		k.Expire(r.Int())
	case deleteEffect:
		k.Delete()
	case moveEffect:
		k.MoveTo(k.tx.Key(readBytes(r)))
	case placeEffect:
		if k.Kind() == String {
			return errEffect
		}
		k.Place(readBytes(r), math.Float64frombits(r.Uint()))
	default:
		r.Fail()
	}
	return nil
}
