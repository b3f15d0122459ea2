package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"google.golang.org/grpc"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/keys"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// migrationService implements the calls that take in another server's data.
type migrationService struct {
	throngv1.UnimplementedMigrationServiceServer
	db *engine.DB
}

var copyOutcomes = [...]throngv1.CopyOutcome{
	engine.CopySame:     throngv1.CopyOutcome_COPY_OUTCOME_SAME,
	engine.CopyWritten:  throngv1.CopyOutcome_COPY_OUTCOME_WRITTEN,
	engine.CopyReplaced: throngv1.CopyOutcome_COPY_OUTCOME_REPLACED,
	engine.CopyConflict: throngv1.CopyOutcome_COPY_OUTCOME_CONFLICT,
}

func engineCopy(key *throngv1.KeyCopy) engine.KeyCopy {
	c := engine.KeyCopy{
		Name: key.GetName(), Bytes: key.GetData(),
		State:  engine.KeyState{Digest: key.GetDigest(), Expiry: key.GetExpiry()},
		Copied: engine.KeyState{Digest: key.GetCopiedDigest(), Expiry: key.GetCopiedExpiry()},
	}
	for _, m := range key.GetMembers() {
		c.Members = append(c.Members, engine.Member{Name: m.GetName(), Score: m.GetScore()})
	}
	return c
}

func engineCopyOptions(o *throngv1.CopyOptions) engine.CopyOptions {
	return engine.CopyOptions{Replace: o.GetReplace(), DryRun: o.GetDryRun(), Slack: int64(o.GetExpirySlack())}
}

func (s *migrationService) CopyKeys(ctx context.Context, request *throngv1.CopyKeysRequest) (*throngv1.CopyKeysResponse, error) {
	copies := make([]engine.KeyCopy, len(request.GetKeys()))
	for i, key := range request.GetKeys() {
		copies[i] = engineCopy(key)
	}
	outcomes, err := s.db.CopyKeys(ctx, copies, engineCopyOptions(request.GetOptions()))
	if err != nil {
		return nil, err
	}
	reply := new(throngv1.CopyKeysResponse)
	for _, copied := range outcomes {
		reply.Outcomes, reply.Digests = append(reply.Outcomes, copyOutcomes[copied.Outcome]), append(reply.Digests, copied.Digest)
	}
	return reply, nil
}

func (s *migrationService) CopyLargeKey(stream grpc.ClientStreamingServer[throngv1.CopyLargeKeyRequest, throngv1.CopyLargeKeyResponse]) error {
	var first *throngv1.CopyLargeKeyRequest
	draft := new(keys.Draft)
	for {
		request, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		first = cmp.Or(first, request)
		if err := addPiece(draft, request); err != nil {
			return invalidf("%v", err)
		}
	}
	c := engineCopy(first.GetKey())
	if c.State.Digest == 0 {
		return invalidf("the first message needs a key with a digest")
	}
	if c.Draft = draft; draft.Finish() != c.State.Digest {
		return fmt.Errorf("%w: the pieces of %.80q do not have its digest", engine.ErrConflict, c.Name)
	}
	outcomes, err := s.db.CopyKeys(stream.Context(), []engine.KeyCopy{c}, engineCopyOptions(first.GetOptions()))
	if err != nil {
		return err
	}
	return stream.SendAndClose(&throngv1.CopyLargeKeyResponse{Outcome: copyOutcomes[outcomes[0].Outcome], Digest: outcomes[0].Digest})
}

func addPiece(draft *keys.Draft, piece *throngv1.CopyLargeKeyRequest) error {
	for _, m := range piece.GetMembers() {
		if err := cmp.Or(keys.CheckPlace(m.GetName(), m.GetScore()), draft.Place(m.GetName(), m.GetScore())); err != nil {
			return err
		}
	}
	if len(piece.GetData()) == 0 {
		return nil
	}
	return draft.Append(piece.GetData())
}

func (s *migrationService) ListKeys(_ context.Context, request *throngv1.ListKeysRequest) (*throngv1.ListKeysResponse, error) {
	const page = 10_000
	reply, pattern := new(throngv1.ListKeysResponse), string(request.GetPattern())
	return reply, s.db.ViewKeys(func(tx *keys.Tx) {
		reply.Cursor = tx.Scan(request.GetCursor(), page, func(name []byte, _ keys.Kind) {
			if keys.Match(pattern, name) {
				reply.Names = append(reply.Names, bytes.Clone(name))
			}
		})
	})
}
