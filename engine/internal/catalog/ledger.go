package catalog

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"github.com/throngdb/throng/engine/internal/keyspace"
	"github.com/throngdb/throng/engine/internal/wire"
)

// secret is the key of a ledger's hashes, or of a farewell's seal.
type secret [16]byte

func newSecret() (s secret) {
	rand.Read(s[:])
	return s
}

func decodeSecret(r *wire.Reader) (s secret) {
	if text := r.Text(); copy(s[:], text) != len(s) {
		r.Fail()
	}
	return s
}

// ledger holds a mark for each of some IDs.
type ledger struct {
	secret secret
	marks  *keyspace.Table
}

// mark is the keyed hash of an ID.
//
// For a text it is 128 bits of SHA-256. For an integer, no hash could keep the
// holder of the secret from trying all 2^32, so it is one that can be undone: that
// has no collisions, and lets an import subtract the erased from a whole bitmap.
type mark struct {
	rank uint64 // below FirstText just for an integer
	rest [8]byte
}

func newLedger() ledger { return ledger{newSecret(), new(keyspace.Table)} }

func (l *ledger) mark(id string) mark {
	if n, ok := IntegerID(id); ok {
		return mark{rank: uint64(l.scramble(n))}
	}
	var buffer [len(secret{}) + MaxNameBytes]byte
	sum := sha256.Sum256(append(append(buffer[:0], l.secret[:]...), id...))
	return mark{binary.LittleEndian.Uint64(sum[:]) | 1<<63, [8]byte(sum[8:])}
}

func (l *ledger) has(m mark) bool {
	_, found := l.marks.Find(m.rank, m.rest[:])
	return found
}

func (l *ledger) with(ids []string, gone bool) ledger {
	marks, cells := make([]mark, len(ids)), make([]keyspace.Cell, len(ids))
	for i, id := range ids {
		marks[i] = l.mark(id)
		cells[i] = keyspace.Cell{Rank: marks[i].rank, Key: marks[i].rest[:], Gone: gone}
	}
	return ledger{l.secret, l.marks.With(cells)}
}

const feistelRounds = 4

func (l *ledger) scramble(n uint32) uint32 {
	for round := range feistelRounds {
		n = n<<16 | (n>>16 ^ l.mix(round, uint16(n)))
	}
	return n
}

func (l *ledger) unscramble(n uint32) uint32 {
	for round := feistelRounds - 1; round >= 0; round-- {
		n = n>>16 | (n^l.mix(round, uint16(n>>16)))<<16
	}
	return n
}

// mix returns 16 bits.
func (l *ledger) mix(round int, half uint16) uint32 {
	var input [len(secret{}) + 3]byte
	copy(input[copy(input[:], l.secret[:]):], []byte{byte(round), byte(half), byte(half >> 8)})
	return uint32(uint16(xxhash.Sum64(input[:])))
}
