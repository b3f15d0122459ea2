package server

import (
	"context"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (s *service) Write(ctx context.Context, request *throngv1.WriteRequest) (*throngv1.WriteResponse, error) {
	changes := make([]engine.Change, len(request.GetChanges()))
	for i, change := range request.GetChanges() {
		var err error
		if changes[i], err = engineChange(change); err != nil {
			return nil, err
		}
	}
	version, err := s.db.Write(ctx, changes...)
	if err != nil {
		return nil, err
	}
	return &throngv1.WriteResponse{Version: version}, nil
}

func engineChange(change *throngv1.Change) (engine.Change, error) {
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
	default:
		return nil, invalidf("a change is empty, or of a kind that this server does not know")
	}
}
