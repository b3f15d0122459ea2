package engine

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"

	"github.com/throngdb/throng/engine/internal/wire"
)

// A count is asked and answered without reflection, which from cold caches would
// cost more than the round trip. All else is JSON one way and gob the other.

// inquiry is what one shard is asked. Only Asks says which fields count.
type inquiry struct {
	Asks        string            `json:"-"`
	Query       Query             `json:"-"`
	Texts       []string          `json:"-"` // expressions, IDs or names
	Limit       int               `json:",omitzero"`
	Key         uint32            `json:",omitzero"`
	Offsets     []byte            `json:",omitzero"`
	Place       storedPlace       `json:",omitzero"`
	Breakdown   *BreakdownOptions `json:",omitzero"`
	Retention   *RetentionOptions `json:",omitzero"`
	Commands    []TagCommand      `json:",omitzero"`
	Now         int64             `json:",omitzero"`
	PooledSoFar [][]byte          `json:",omitzero"`
}

func (q *inquiry) encode(scope *Scope) (_ []byte, err error) {
	w := wire.Writer{Bytes: make([]byte, 0, 64+len(q.Query.Expression))}
	w.Texts(scope.Patterns())
	w.Bool(scope.CountsOnly())
	w.Text(q.Asks)
	w.Text(q.Query.Expression)
	w.Text(q.Query.AsOf)
	w.Texts(q.Texts)
	var rest []byte
	if q.Asks != segmentCount {
		rest, err = json.Marshal(q)
	}
	return append(w.Bytes, rest...), err
}

func decodeInquiry(data []byte) (*inquiry, caller, error) {
	in := wire.Reader{Bytes: data}
	asker := caller{in.Texts(), in.Bool()}
	q := &inquiry{Asks: in.Text(), Query: Query{in.Text(), in.Text()}, Texts: in.Texts()}
	if q.Asks == segmentCount {
		return q, asker, in.Close()
	}
	return q, asker, json.Unmarshal(in.Bytes, q)
}

// An answer starts with one of these.
const (
	answeredMark = iota
	refusedMark
)

// encodeAnswer passes on an error that is no refusal.
func encodeAnswer(answer any, err error) ([]byte, error) {
	if refusal := encodeRefusal(err); refusal != nil {
		return append([]byte{refusedMark}, refusal...), nil
	} else if err != nil {
		return nil, err
	}
	if count, ok := answer.(uint64); ok {
		return binary.LittleEndian.AppendUint64([]byte{answeredMark}, count), nil
	}
	out := bytes.NewBuffer([]byte{answeredMark})
	err = gob.NewEncoder(out).Encode(answer)
	return out.Bytes(), err
}

func decodeAnswer[Answer any](data []byte) (answer Answer, err error) {
	if data[0] == refusedMark {
		err = decodeRefusal(data[1:])
	} else if count, ok := any(&answer).(*uint64); ok {
		*count = binary.LittleEndian.Uint64(data[1:])
	} else {
		err = gob.NewDecoder(bytes.NewReader(data[1:])).Decode(&answer)
	}
	return answer, err
}
