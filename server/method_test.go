package server

import (
	"errors"
	"testing"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server/auth"
)

func TestEveryCallDeclaresItsRight(t *testing.T) {
	s := New(nil, Options{})
	defer s.Shutdown(t.Context())
	for path, find := range s.methods {
		if m := find(); m.right == "" && !m.public {
			t.Errorf("%s needs an option (right) in its definition", path)
		}
	}
	if err := declaredMethod("throng.v1.SegmentService", "Undeclared").allow(auth.Owner); !errors.Is(err, engine.ErrDenied) {
		t.Errorf("a call without a right gave %v", err)
	}
}
