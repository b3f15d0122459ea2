package server

import (
	"bufio"
	"context"
	"io"
	"slices"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// pieceBytes is the most that one message carries of a bitmap.
const pieceBytes = 512 << 10

func (s *service) Export(request *throngv1.ExportRequest, stream throngv1.SegmentService_ExportServer) error {
	ctx, version := stream.Context(), s.db.Current()
	segment, err := version.Segment(queryOf(request))
	if err != nil {
		return err
	}
	out := &exportStream{stream: stream, version: version.Number()}
	if out.count, err = segment.Count(ctx); err != nil {
		return err
	}
	if err := out.encode(ctx, segment, request.GetEncoding()); err != nil || out.started {
		return err
	}
	return out.send(nil, nil)
}

// exportStream sends the messages of one export.
type exportStream struct {
	stream         throngv1.SegmentService_ExportServer
	version, count uint64
	started        bool
}

func (e *exportStream) encode(ctx context.Context, segment *engine.Segment, encoding throngv1.Encoding) error {
	switch encoding {
	case throngv1.Encoding_ENCODING_UNSPECIFIED, throngv1.Encoding_ENCODING_STRINGS:
		return segment.Each(ctx, func(ids engine.IDs) error { return e.sendIDs(engine.IDs{Texts: ids.Strings()}) })
	case throngv1.Encoding_ENCODING_MIXED:
		return segment.Each(ctx, e.sendIDs)
	case throngv1.Encoding_ENCODING_INTEGERS:
		if err := segment.RequireIntegers(ctx); err != nil {
			return err
		}
		return segment.Each(ctx, e.sendIDs)
	case throngv1.Encoding_ENCODING_ROARING:
		return e.sendBitmap(ctx, segment.WriteRoaring)
	case throngv1.Encoding_ENCODING_REDIS:
		return e.sendBitmap(ctx, segment.WriteRedis)
	default:
		return invalidf("there is no encoding %d", encoding)
	}
}

func (e *exportStream) sendIDs(ids engine.IDs) error {
	return e.send(&throngv1.Ids{Integers: ids.Integers, Texts: ids.Texts}, nil)
}

func (e *exportStream) sendBitmap(ctx context.Context, write func(context.Context, io.Writer) error) error {
	buffered := bufio.NewWriterSize(e, pieceBytes)
	if err := write(ctx, buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// Write sends part of a bitmap.
func (e *exportStream) Write(data []byte) (sent int, err error) {
	for piece := range slices.Chunk(data, pieceBytes) {
		if err := e.send(nil, piece); err != nil {
			return sent, err
		}
		sent += len(piece)
	}
	return sent, nil
}

// send has marshalled its arguments by the time it returns, so the engine may
// reuse them. A gRPC stats handler would keep them longer; there is none.
func (e *exportStream) send(ids *throngv1.Ids, data []byte) error {
	e.started = true
	return e.stream.Send(&throngv1.ExportResponse{Ids: ids, Data: data, Version: e.version, Count: e.count})
}
