package server

import (
	"context"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/ads"
)

// maxGroups bounds an export's segments times its arms.
const maxGroups = 1000

func (s *service) Export(request *throngv1.ExportRequest, stream throngv1.SegmentService_ExportServer) (err error) {
	out := &exportStream{stream: stream, encoding: request.GetEncoding(), columns: request.GetColumns(), acceptsBits: request.GetAcceptBits()}
	if err := checkExport(request); err != nil {
		return err
	}
	if audience := request.GetAudience(); audience != nil {
		if out.form, out.columns, err = audienceForm(audience); err != nil {
			return err
		}
	}
	if request.GetChanges() != nil {
		return out.sendChanges(stream.Context(), s.db, request)
	}
	return out.sendSegments(stream.Context(), s.db.View(stream.Context()), request)
}

func checkExport(r *throngv1.ExportRequest) error {
	_, known := throngv1.Encoding_name[int32(r.GetEncoding())]
	isBitmap := r.GetEncoding() == throngv1.Encoding_ENCODING_ROARING || r.GetEncoding() == throngv1.Encoding_ENCODING_REDIS
	switch groups := max(1, len(r.GetExpressions())) * max(1, len(r.GetSplit().GetShares())); {
	case !known:
		return invalidf("there is no encoding %d", r.GetEncoding())
	case r.GetExpression() != "" && len(r.GetExpressions()) > 0:
		return invalidf("give expression or expressions, not both")
	case groups > maxGroups:
		return invalidf("an export takes at most %d segments times arms, and this one has %d", maxGroups, groups)
	case isBitmap && (len(r.GetColumns()) > 0 || r.GetAudience() != nil || r.GetChanges() != nil):
		return invalidf("a bitmap holds no columns, addresses or changes")
	case r.GetAudience() != nil && len(r.GetColumns()) > 0:
		return invalidf("an audience holds no columns but its addresses")
	case r.GetChanges() != nil && (len(r.GetExpressions()) > 1 || r.GetSample() != nil || r.GetSplit() != nil):
		return invalidf("changes follow one whole segment; for a part of one, put bucket() in its expression")
	case r.GetSample() != nil && r.GetSample().GetSize() == 0:
		return invalidf("a sample needs at least one user")
	}
	return nil
}

func expressionsOf(request *throngv1.ExportRequest) []string {
	if expressions := request.GetExpressions(); len(expressions) > 0 {
		return expressions
	}
	return []string{request.GetExpression()}
}

func (e *exportStream) sendSegments(ctx context.Context, version *engine.Version, request *throngv1.ExportRequest) error {
	segments, err := version.Segments(ctx, expressionsOf(request), request.GetAsOf())
	if err != nil {
		return err
	}
	e.version, e.skipsCount = version.Number(), request.GetSkipCount()
	for _, segment := range segments {
		e.warn(segment.Warnings())
	}
	e.byPriority = request.GetPriority() && len(segments) > 1
	if e.byPriority || request.GetSplit() != nil {
		e.claims = ads.Claims{}
	}
	if e.byPriority {
		if segments, err = engine.Prioritize(ctx, segments); err != nil {
			return err
		}
	}
	for i := range segments {
		if sample := request.GetSample(); sample != nil {
			if segments[i], err = segments[i].Sample(ctx, sample.GetSize(), sample.GetSeed()); err != nil {
				return err
			}
		}
		if err := e.admit(ctx, segments[i]); err != nil {
			return err
		}
	}
	for i, segment := range segments {
		sendArm := func(arm int, users *engine.Segment) error {
			return e.sendGroup(exportGroup{segment: uint32(i), arm: uint32(arm)}, func() error { return e.sendUsers(ctx, users) })
		}
		if split := request.GetSplit(); split != nil {
			err = segment.Split(ctx, split.GetSalt(), split.GetShares(), sendArm)
		} else {
			err = sendArm(0, segment)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// admit counts a segment in, and refuses one that the encoding cannot hold.
func (e *exportStream) admit(ctx context.Context, segment *engine.Segment) error {
	if !e.skipsCount {
		count, err := segment.Count(ctx)
		if err != nil {
			return err
		}
		e.count += count
	}
	if e.encoding >= throngv1.Encoding_ENCODING_INTEGERS && e.form == nil {
		return segment.RequireIntegers(ctx)
	}
	return nil
}

func (e *exportStream) sendUsers(ctx context.Context, users *engine.Segment) error {
	switch e.encoding {
	case throngv1.Encoding_ENCODING_ROARING:
		return e.sendBitmap(ctx, users.WriteRoaring)
	case throngv1.Encoding_ENCODING_REDIS:
		return e.sendBitmap(ctx, users.WriteRedis)
	}
	if e.acceptsBits && e.encoding > throngv1.Encoding_ENCODING_STRINGS && len(e.columns) == 0 {
		return e.sendCompact(ctx, users)
	}
	selection, err := users.Select(e.columns...)
	if err != nil {
		return err
	}
	if e.form != nil {
		return e.sendAudience(ctx, e.newList(), *e.form, selection)
	}
	return e.sendRows(ctx, selection)
}
