package server_test

import (
	"errors"
	"io"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

// export joins an export's messages into one, which is nil if there were none.
func (f *fixture) export(expression string, encoding throngv1.Encoding) (joined *throngv1.ExportResponse, _ error) {
	stream, err := f.Export(f.t.Context(), &throngv1.ExportRequest{Expression: expression, Encoding: encoding})
	check(f.t, err)
	for {
		message, err := stream.Recv()
		switch {
		case errors.Is(err, io.EOF):
			return joined, nil
		case err != nil:
			return joined, err
		case joined == nil:
			joined = message
		default:
			message.Data = append(joined.Data, message.Data...)
			proto.Merge(joined, message)
		}
	}
}

func TestExportEncodings(t *testing.T) {
	f := start(t)
	version := f.write(add("numbers", "1", "3", "50000000"), add("mixed", "7", "007"), add("nobody"))
	export := func(expression string, encoding throngv1.Encoding, count uint64) *throngv1.ExportResponse {
		t.Helper()
		joined, err := f.export(expression, encoding)
		check(t, err)
		equal(t, []uint64{joined.GetCount(), joined.GetVersion()}, count, version)
		return joined
	}

	equal(t, export("mixed", throngv1.Encoding_ENCODING_UNSPECIFIED, 2).GetIds().GetTexts(), "7", "007")
	mixed := export("mixed", throngv1.Encoding_ENCODING_MIXED, 2).GetIds()
	equal(t, mixed.GetIntegers(), 7)
	equal(t, mixed.GetTexts(), "007")
	equal(t, export("numbers", throngv1.Encoding_ENCODING_INTEGERS, 3).GetIds().GetIntegers(), 1, 3, 50_000_000)

	bitmap := roaring.New()
	check(t, bitmap.UnmarshalBinary(export("numbers", throngv1.Encoding_ENCODING_ROARING, 3).GetData()))
	equal(t, bitmap.ToArray(), 1, 3, 50_000_000)

	redis := make([]byte, 50_000_000/8+1) // more than one message can hold
	redis[0], redis[len(redis)-1] = 0x50, 0x80
	equal(t, export("numbers", throngv1.Encoding_ENCODING_REDIS, 3).GetData(), redis...)

	for number := range throngv1.Encoding_name {
		encoding := throngv1.Encoding(number)
		export("nobody", encoding, 0)
		if encoding >= throngv1.Encoding_ENCODING_INTEGERS {
			sent, err := f.export("mixed", encoding)
			refused(t, err, codes.FailedPrecondition, server.ReasonTextIDs)
			if sent != nil {
				t.Errorf("%v sent %v before refusing", encoding, sent)
			}
		}
	}
	_, err := f.export("numbers", 99)
	refused(t, err, codes.InvalidArgument, server.ReasonInvalid)
}
