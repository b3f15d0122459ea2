package server

import (
	"cmp"
	"context"
	"encoding/base64"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

const (
	defaultNamesPerPage = 1_000
	maxNamesPerPage     = 10_000 // of the longest names, still under 4 MiB
)

var kinds = map[engine.Kind]throngv1.Kind{
	engine.Tag:               throngv1.Kind_KIND_TAG,
	engine.TextAttribute:     throngv1.Kind_KIND_TEXT,
	engine.NumberAttribute:   throngv1.Kind_KIND_NUMBER,
	engine.DateAttribute:     throngv1.Kind_KIND_DATE,
	engine.LocationAttribute: throngv1.Kind_KIND_LOCATION,
	engine.Event:             throngv1.Kind_KIND_EVENT,
	engine.SavedSegment:      throngv1.Kind_KIND_SAVED_SEGMENT,
}

// engineKind returns zero for a kind that is unspecified.
func engineKind(kind throngv1.Kind) (engine.Kind, error) {
	for own, wire := range kinds {
		if wire == kind {
			return own, nil
		}
	}
	if kind != throngv1.Kind_KIND_UNSPECIFIED {
		return 0, invalidf("there is no kind %d", kind)
	}
	return 0, nil
}

var layouts = map[engine.Layout]throngv1.Layout{
	engine.Auto:    throngv1.Layout_LAYOUT_AUTO,
	engine.Dense:   throngv1.Layout_LAYOUT_DENSE,
	engine.Roaring: throngv1.Layout_LAYOUT_ROARING,
	engine.Both:    throngv1.Layout_LAYOUT_BOTH,
}

func engineLayout(layout throngv1.Layout) (engine.Layout, error) {
	for own, wire := range layouts {
		if wire == cmp.Or(layout, throngv1.Layout_LAYOUT_AUTO) {
			return own, nil
		}
	}
	return 0, invalidf("there is no layout %d", layout)
}

// ListNames pages by name: a token holds the last name that was sent, so a
// name that exists throughout is listed exactly once, whatever is written.
func (s *service) ListNames(_ context.Context, request *throngv1.ListNamesRequest) (*throngv1.ListNamesResponse, error) {
	after, err := base64.RawURLEncoding.DecodeString(request.GetPageToken())
	if err != nil {
		return nil, invalidf("the page token is not one that ListNames gave")
	}
	size := int(min(cmp.Or(request.GetPageSize(), defaultNamesPerPage), maxNamesPerPage))
	version := s.db.Current()
	reply := &throngv1.ListNamesResponse{Version: version.Number(), KnownUsers: version.KnownUsers()}
	for info := range version.Names(string(after)) {
		if len(reply.Names) == size {
			reply.NextPageToken = base64.RawURLEncoding.EncodeToString([]byte(reply.Names[size-1].Name))
			break
		}
		reply.Names = append(reply.Names, &throngv1.NameInfo{
			Name:   info.Name,
			Kind:   kinds[info.Kind],
			Users:  info.Users,
			Layout: layouts[info.Layout],
			Forms:  info.Forms,
			Bytes:  info.Bytes,
		})
	}
	return reply, nil
}
