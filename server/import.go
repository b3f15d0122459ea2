package server

import (
	"context"
	"errors"
	"io"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (s *service) Import(stream throngv1.SegmentService_ImportServer) error {
	ctx, staged := stream.Context(), s.db.NewImport()
	defer staged.Close()
	var digest importDigest
	for {
		request, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return invalidf("the import ended without a commit message, so nothing was changed")
		}
		if err == nil {
			err = digest.add(request)
		}
		if err != nil {
			return err
		}
		switch part := request.GetPart().(type) {
		case *throngv1.ImportRequest_TagRows:
			err = stageRows(ctx, staged, part.TagRows)
		case *throngv1.ImportRequest_TagBitmap:
			err = stageBitmap(ctx, staged, part.TagBitmap)
		case *throngv1.ImportRequest_TableRows:
			err = stageTable(ctx, staged, part.TableRows)
		case *throngv1.ImportRequest_EventRows:
			err = stageEvents(ctx, staged, part.EventRows)
		case *throngv1.ImportRequest_Commit:
			return commit(stream, staged, part.Commit, digest.once())
		default:
			err = invalidf("an import message is empty, or of a kind that this server does not know")
		}
		if err != nil {
			return err
		}
	}
}

func importedIDs(ids *throngv1.Ids) engine.IDs {
	return engine.IDs{Integers: ids.GetIntegers(), Texts: ids.GetTexts()}
}

func stageRows(ctx context.Context, staged *engine.Import, rows *throngv1.TagRows) error {
	ids := importedIDs(rows.GetIds())
	if len(rows.GetTagIndexes()) == 0 {
		return staged.Add(ctx, ids, rows.GetTags()...)
	}
	return staged.AddPairs(ctx, ids, rows.GetTags(), rows.GetTagIndexes())
}

func stageBitmap(ctx context.Context, staged *engine.Import, bitmap *throngv1.TagBitmap) error {
	switch form := bitmap.GetBitmap().(type) {
	case *throngv1.TagBitmap_Roaring:
		return staged.AddRoaring(ctx, bitmap.GetTag(), form.Roaring)
	case *throngv1.TagBitmap_Redis:
		return staged.AddRedis(ctx, bitmap.GetTag(), bitmap.GetRedisOffset(), form.Redis)
	default:
		return invalidf("the bitmap for %q has neither roaring nor redis set", bitmap.GetTag())
	}
}

// commit waits for the end of the stream first, or rows sent after the commit
// message would be acknowledged and lost.
func commit(stream throngv1.SegmentService_ImportServer, staged *engine.Import, options *throngv1.Commit, once engine.Once) error {
	if _, err := stream.Recv(); err == nil {
		return invalidf("a message follows the commit message, so nothing was changed")
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	keep, err := importedEnum[engine.Keep](options.GetKeep())
	if err != nil {
		return err
	}
	done, err := staged.Commit(stream.Context(), engine.CommitOptions{
		Replace: options.GetReplace(), AllowShrink: options.GetAllowShrink(), Append: options.GetAppend(), Keep: keep, Once: once,
	})
	if err != nil {
		return err
	}
	return stream.SendAndClose(&throngv1.ImportResponse{
		Version:       done.Version,
		NewUsers:      done.NewUsers,
		Tags:          done.Tags,
		Added:         done.Added,
		Removed:       done.Removed,
		Attributes:    done.Attributes,
		Events:        done.Events,
		SkippedErased: done.Erased,
	})
}
