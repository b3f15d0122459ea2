package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/wire"
	"github.com/throngdb/throng/grammar"
)

// ballot is the voting on one request.
//
// Wherever its outcome depends on the bitmaps, all shards vote a list of numbers.
// A shard that refuses the request in between votes that in its next round, which
// ends it for all. A request that one shard could refuse alone is agreed: it ends
// with a round of its own, before anything is published.
type ballot struct {
	ctx      context.Context
	position uint64
	round    int
	agreed   bool         // the last round is still to come
	refused  bool         // by another shard, in the latest round
	unveil   func() error // nil for a request that is quick
}

func (r *Replica) vote(numbers []uint64, refusal error) ([][]uint64, error) {
	b, own := &r.ballot, new(wire.Writer)
	own.Uints(numbers)
	own.Text(string(encodeRefusal(refusal)))
	votes, err := r.options.Cluster.Vote(b.ctx, b.position, b.round, own.Bytes)
	if b.round++; err != nil {
		return nil, err
	}
	all := make([][]uint64, len(votes))
	for shard, vote := range votes {
		in := wire.Reader{Bytes: vote}
		all[shard] = in.Uints()
		theirs := decodeRefusal([]byte(in.Text()))
		if in.Close() != nil || shard == r.shard.Index && (theirs == nil || refusal == nil) && !bytes.Equal(vote, own.Bytes) {
			return nil, errorf(ErrDamaged, "the replicas of shard %d/%d disagree about write %d", shard+1, r.shard.Count, b.position)
		}
		if err == nil {
			err = theirs
		}
	}
	return all, err
}

func (r *Replica) gather(own []uint64) [][]uint64 {
	all, err := r.vote(own, nil)
	if err != nil {
		r.ballot.refused = true
		object.Throw(err)
	}
	return all
}

// agree returns the same verdict on every shard: the first refusal, or nil.
func (r *Replica) agree(own error) error {
	if r.ballot.refused || own != nil && !isRefusal(own) {
		r.ballot.refused = false
		return own
	}
	_, err := r.vote(nil, own)
	return err
}

// conclude holds the last round, if the request has one that is still to come.
func (r *Replica) conclude(own error) error {
	if !r.ballot.agreed {
		return own
	}
	r.ballot.agreed = false
	return r.agree(own)
}

// refusals are the kinds of error that follow from a request and the data. Any
// other is the replica's own trouble. The order is part of the log's format.
var refusals = []error{
	ErrInvalid, ErrUnknownName, ErrShrink, ErrConflict, ErrRepeatedID, ErrDayLoaded, ErrLoadedBefore, ErrKeyReused,
	ErrNotEmpty, ErrTextIDs, ErrDenied, ErrBadBackup, ErrFeedChanged, ErrSuperseded, ErrNotClustered,
}

type sentRefusal struct {
	Kind    int
	Message string
	Mistake *grammar.Error
}

func isRefusal(err error) bool { return encodeRefusal(err) != nil }

// encodeRefusal returns nil for any other error.
func encodeRefusal(err error) []byte {
	if err == nil {
		return nil
	}
	sent := sentRefusal{Kind: slices.IndexFunc(refusals, func(kind error) bool { return errors.Is(err, kind) })}
	if sent.Mistake, _ = errors.AsType[*grammar.Error](err); sent.Kind < 0 && sent.Mistake == nil {
		return nil
	}
	sent.Message = err.Error()
	data, _ := json.Marshal(sent) // which has only texts and numbers
	return data
}

func decodeRefusal(data []byte) error {
	var sent sentRefusal
	switch {
	case len(data) == 0:
		return nil
	case json.Unmarshal(data, &sent) != nil || sent.Mistake == nil && uint(sent.Kind) >= uint(len(refusals)):
		return errorf(ErrDamaged, "another node's refusal cannot be read")
	case sent.Mistake != nil:
		return &kindError{sent.Mistake, sent.Message}
	}
	return &kindError{refusals[sent.Kind], sent.Message}
}
