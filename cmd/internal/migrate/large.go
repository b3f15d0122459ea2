package migrate

import (
	"context"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

// pieces reads a large value from start to end. The error is the connection's;
// what is wrong with the key becomes its problem.
func (r *reader) pieces(s *sighting, visit func(piece) (more bool)) error {
	for i := 0; ; i++ {
		r.askValue(s, i, 0)
		replies, err := r.Replies()
		if err != nil {
			return err
		}
		p, problem := parsePiece(replies[0])
		if s.problem = problem; problem != nil || !visit(p) || !p.isFull() {
			return nil
		}
	}
}

// copyLarge reads a value twice: for its digest, and then to send it, if Throng
// lacks it. Throng takes it only if the two readings agree, so it never shows
// pieces of different values, nor the start of one that has expired.
func (m *Migration) copyLarge(ctx context.Context, s *sighting) error {
	t := newTally(s.kind)
	err := m.large.pieces(s, func(p piece) bool {
		t.add(p)
		return true
	})
	if err != nil {
		return err
	}
	if s.problem == nil {
		s.Digest, s.problem = t.sum()
	}
	var a answer
	if s.problem == nil {
		a, err = m.offerLarge(ctx, s)
	}
	if err == nil {
		m.note(s, a)
	}
	return err
}

func (m *Migration) offerLarge(ctx context.Context, s *sighting) (answer, error) {
	m.large.askExpiry(s.Name)
	replies, err := m.large.Replies()
	if err != nil {
		return answer{}, err
	}
	if s.Expiry = 0; !m.large.noteExpiry(s, replies[0]) {
		s.problem = errChanging
	}
	if s.problem != nil {
		return answer{}, nil
	}
	reply, err := m.Target.CopyKeys(ctx, &throngv1.CopyKeysRequest{Keys: []*throngv1.KeyCopy{s.KeyCopy}, Options: m.options(true)})
	if err != nil {
		return answer{}, err
	}
	// A key may differ only by its erased users, which Throng can tell from the value alone.
	if outcome := reply.GetOutcomes()[0]; outcome == same || m.DryRun && outcome == written {
		return answer{outcome, reply.GetDigests()[0]}, nil
	}
	return m.sendLarge(ctx, s)
}

func (m *Migration) sendLarge(ctx context.Context, s *sighting) (answer, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := m.Target.CopyLargeKey(ctx)
	if err != nil {
		return answer{}, err
	}
	// A failure to send comes back with the reply.
	_ = stream.Send(&throngv1.CopyLargeKeyRequest{Key: s.KeyCopy, Options: m.options(m.DryRun)})
	err = m.large.pieces(s, func(p piece) bool {
		return stream.Send(&throngv1.CopyLargeKeyRequest{Data: p.data, Members: p.members}) == nil
	})
	if err != nil || s.problem != nil {
		return answer{}, err
	}
	reply, err := stream.CloseAndRecv()
	if server.Reason(err) == server.ReasonConflict {
		s.problem, err = errChanging, nil
	}
	return answer{reply.GetOutcome(), reply.GetDigest()}, err
}
