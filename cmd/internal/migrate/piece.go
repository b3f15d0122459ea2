package migrate

import (
	"errors"
	"fmt"

	"github.com/gomodule/redigo/redis"

	"github.com/throngdb/throng/cmd/internal/source"
	"github.com/throngdb/throng/engine/keys"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

var errChanging = errors.New("it keeps changing in Redis; stop its writers and run this again")

// piece is part of a string or of a sorted set.
type piece struct {
	data    []byte
	members []*throngv1.GeoMember
}

func (p piece) isFull() bool { return len(p.data) == pieceBytes || len(p.members) == pieceMembers }

// parsePiece reads the reply to askValue.
func parsePiece(reply any) (p piece, err error) {
	if data, ok := reply.([]byte); ok {
		return piece{data: data}, nil
	}
	if source.Refused(reply, "WRONGTYPE") {
		return p, errChanging
	}
	items, err := redis.Values(reply, nil)
	for err == nil && len(items) > 0 {
		m := new(throngv1.GeoMember)
		if items, err = redis.Scan(items, &m.Name, &m.Score); err != nil {
			break
		}
		if err := keys.CheckPlace(m.Name, m.Score); err != nil {
			return p, fmt.Errorf("it is a sorted set that Throng cannot take as a geo key: %w", err)
		}
		p.members = append(p.members, m)
	}
	return p, err
}

// tally sums up the pieces of a value.
type tally struct {
	digest keys.Digest
	kind   keys.Kind
	top    float64 // the highest score, or -1
}

// Redis does not mark its geo keys. Scores below this one all lie in a corner of
// Antarctica, and are much more likely points in a game or times.
const leastGeoScore = 1 << 44

func newTally(kind keys.Kind) tally { return tally{keys.NewDigest(kind), kind, -1} }

func (t *tally) add(p piece) {
	t.digest.Append(p.data)
	for _, m := range p.members {
		t.digest.Place(m.Name, m.Score)
		t.top = m.Score
	}
}

func (t *tally) sum() (uint64, error) {
	switch {
	case t.kind == keys.Places && t.top < 0:
		return 0, errChanging
	case t.kind == keys.Places && t.top < leastGeoScore:
		return 0, errors.New("it is a sorted set that Throng cannot take as a geo key: its scores are too small to be places")
	}
	return t.digest.Sum(), nil
}
