package server

import (
	"crypto/sha256"
	"hash"

	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/proto"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// canonical gives equal messages equal bytes.
var canonical = proto.MarshalOptions{Deterministic: true}

// importDigest hashes an import's messages, if the first has an idempotency key.
type importDigest struct {
	started bool
	key     string
	hash    hash.Hash
}

func (d *importDigest) add(request *throngv1.ImportRequest) error {
	switch key := request.GetIdempotencyKey(); {
	case !d.started:
		d.started, d.key, d.hash = true, key, sha256.New()
	case key != "" && key != d.key:
		return invalidf("an import's idempotency key belongs in its first message")
	}
	if d.key == "" {
		return nil
	}
	_, err := protodelim.MarshalOptions{MarshalOptions: canonical}.MarshalTo(d.hash, request)
	return err
}

func (d *importDigest) once() engine.Once { return engine.Once{Key: d.key, Content: d.hash.Sum(nil)} }
