package server

import (
	"cmp"
	"context"
	"encoding/base64"
	"iter"

	"google.golang.org/protobuf/proto"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

const (
	defaultNamesPerPage = 1_000
	maxNamesPerPage     = 10_000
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

// A page token is one of these letters, then the last name that was sent.
const (
	amongNames = "n"
	amongSaved = "s"
)

// ListNames pages by name, so a name that exists throughout is listed exactly
// once, whatever is written. The saved segments follow the other names.
func (s *service) ListNames(ctx context.Context, request *throngv1.ListNamesRequest) (*throngv1.ListNamesResponse, error) {
	token, err := base64.RawURLEncoding.DecodeString(request.GetPageToken())
	place := cmp.Or(string(token), amongNames)
	part, after := place[:1], place[1:]
	if err != nil || part != amongNames && part != amongSaved {
		return nil, invalidf("the page token is not one that ListNames gave")
	}
	size := int(min(cmp.Or(request.GetPageSize(), defaultNamesPerPage), maxNamesPerPage))
	version, bytes := s.db.View(ctx), 0
	reply := &throngv1.ListNamesResponse{Version: version.Number()}
	var page []*engine.NameInfo
	fill := func(part string, names iter.Seq[engine.NameInfo]) (allFit bool) {
		for name := range names {
			if bytes += proto.Size(nameInfo(name)); len(page) == size || bytes > replyBudget {
				reply.NextPageToken = base64.RawURLEncoding.EncodeToString([]byte(place))
				return false
			}
			page, place = append(page, &name), part+name.Name
		}
		return true
	}
	if part == amongSaved {
		fill(amongSaved, version.SavedSegments(after))
	} else if fill(amongNames, version.Names(after)) {
		fill(amongSaved, version.SavedSegments(""))
	}
	reply.KnownUsers, err = version.Tally(ctx, page...)
	for _, name := range page {
		reply.Names = append(reply.Names, nameInfo(*name))
	}
	return reply, err
}

func nameInfo(info engine.NameInfo) *throngv1.NameInfo {
	return &throngv1.NameInfo{
		Name:       info.Name,
		Kind:       kinds[info.Kind],
		Users:      info.Users,
		Layout:     layouts[info.Layout],
		Forms:      info.Forms,
		Bytes:      info.Bytes,
		FirstDay:   info.FirstDay,
		LastDay:    info.LastDay,
		Expression: info.Expression,
	}
}
