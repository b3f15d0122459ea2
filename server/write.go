package server

import (
	"context"
	"time"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/value"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (s *service) Write(ctx context.Context, request *throngv1.WriteRequest) (*throngv1.WriteResponse, error) {
	changes := make([]engine.Change, len(request.GetChanges()))
	now := time.Now()
	for i, change := range request.GetChanges() {
		var err error
		if changes[i], err = engineChange(change, now); err != nil {
			return nil, err
		}
	}
	once := engine.Once{Key: request.GetIdempotencyKey()}
	if once.Key != "" {
		// The request stands for the content, since "now" is another time in a repeat.
		var err error
		if once.Content, err = canonical.Marshal(request); err != nil {
			return nil, err
		}
	}
	done, err := s.db.Apply(ctx, once, changes...)
	if err != nil {
		return nil, err
	}
	return &throngv1.WriteResponse{Version: done.Version, SkippedErased: done.Erased}, nil
}

func engineChange(change *throngv1.Change, now time.Time) (engine.Change, error) {
	switch c := change.GetChange().(type) {
	case *throngv1.Change_Add:
		return engine.Add{Tag: c.Add.GetTag(), IDs: c.Add.GetIds(), Create: c.Add.GetCreate()}, nil
	case *throngv1.Change_Remove:
		return engine.Remove{Tag: c.Remove.GetTag(), IDs: c.Remove.GetIds()}, nil
	case *throngv1.Change_Drop:
		return engine.Drop{Name: c.Drop.GetName()}, nil
	case *throngv1.Change_Pin:
		layout, err := engineLayout(c.Pin.GetLayout())
		return engine.Pin{Tag: c.Pin.GetTag(), Layout: layout}, err
	case *throngv1.Change_Set:
		kind, err := engineKind(c.Set.GetKind())
		return engine.Set{
			ID: c.Set.GetId(), Attribute: c.Set.GetAttribute(), Value: c.Set.GetValue(), Create: c.Set.GetCreate(), Kind: kind,
		}, err
	case *throngv1.Change_Record:
		return engineRecord(c.Record, now)
	case *throngv1.Change_Save:
		return engine.Save{Name: c.Save.GetName(), Expression: c.Save.GetExpression()}, nil
	case *throngv1.Change_SetTimeZone:
		return engine.SetTimeZone{Name: c.SetTimeZone.GetName()}, nil
	default:
		return nil, invalidf("a change is empty, or of a kind that this server does not know")
	}
}

func engineRecord(record *throngv1.Record, now time.Time) (engine.Change, error) {
	change := engine.Record{
		Event: record.GetEvent(), ID: record.GetId(), Create: record.GetCreate(),
		Time: value.Time{Seconds: now.Unix(), Form: value.Instant},
	}
	var ok bool
	if text := record.GetTime(); text != "" {
		if change.Time, ok = value.ParseTime(text); !ok {
			return nil, invalidf("%.80q is not a time such as 2026-09-12, 2026-09-12 18:30 or 2026-09-12T18:30:05Z", text)
		}
	}
	if text := record.GetAmount(); text != "" {
		if change.Amount, ok = value.ParseNumber(text); !ok {
			return nil, invalidf("the amount %.80q is not a plain number such as 29.90", text)
		}
	}
	return change, nil
}
