package export

import (
	"slices"

	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

const bitsField = 11 // of an ExportResponse

// codec reads one export's messages, and leaves their bits in a buffer that the
// next one overwrites. A copy of each would cost more than formatting it.
type codec struct {
	encoding.CodecV2
	buffer []byte
}

func newCodec() *codec { return &codec{CodecV2: encoding.GetCodecV2(grpcproto.Name)} }

func (c *codec) Unmarshal(data mem.BufferSlice, into any) error {
	message := into.(*throngv1.ExportResponse)
	c.buffer = slices.Grow(c.buffer[:0], data.Len())[:data.Len()]
	data.CopyTo(c.buffer)
	message.Reset()
	for rest := c.buffer; len(rest) > 0; {
		number, kind, n := protowire.ConsumeField(rest)
		if n < 0 {
			return protowire.ParseError(n)
		}
		if number == bitsField && kind == protowire.BytesType {
			_, _, tag := protowire.ConsumeTag(rest)
			message.Bits, _ = protowire.ConsumeBytes(rest[tag:])
		} else if err := (proto.UnmarshalOptions{Merge: true}).Unmarshal(rest[:n], message); err != nil {
			return err
		}
		rest = rest[n:]
	}
	return nil
}
