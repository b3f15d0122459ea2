package engine

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/value"
)

// Page is a part of a segment's IDs.
type Page struct {
	IDs []string
	// NextToken asks for the next page. It is empty on the last one.
	NextToken string
	Version   uint64
	Warnings  []string
}

// Page returns up to size IDs (1,000 if zero), and fewer if they would not fit
// in a 4 MiB message. It costs the same at any depth.
//
// Without a token it starts at the current version. A token goes on at that
// same version, for as long as it is current or was paged in the last five
// minutes; after that it fails with ErrExpired.
func (db *DB) Page(ctx context.Context, q Query, size int, token string) (_ Page, err error) {
	defer object.Catch(&err)
	if size < 0 {
		return Page{}, errorf(ErrInvalid, "the page size cannot be negative")
	}
	v, at, err := db.resume(q, token)
	if err != nil {
		return Page{}, err
	}
	// A listing that runs past midnight stays on the day it began.
	q.AsOf = value.DayStart(int(at.Day)).String()
	s, err := v.Within(scopeOf(ctx)).SegmentContext(ctx, q)
	if err != nil {
		return Page{}, err
	}
	page, b := Page{Version: v.number, Warnings: s.Warnings()}, batch{room: cmp.Or(size, 1000)}
	err = s.offsets(ctx, at.Position, func(key uint32, offsets []uint16) bool {
		if offsets = b.add(v.catalog, key, offsets); len(offsets) == 0 {
			return true
		}
		at.Position = bitmap.Position(key, offsets[0])
		page.NextToken = v.sign(at)
		v.hold()
		return false
	})
	if err != nil {
		return Page{}, err
	}
	page.IDs = b.Strings()
	return page, nil
}

// bookmark is what a page token holds, before its signature.
type bookmark struct {
	Version    uint64
	Position   uint64
	Expression uint64 // a hash of the text
	Day        int32
}

// resume returns the version and the place at which a page starts.
func (db *DB) resume(q Query, token string) (*Version, bookmark, error) {
	v := db.Current()
	day, err := v.day(q.AsOf)
	start := bookmark{Version: v.number, Expression: xxhash.Sum64String(q.Expression), Day: int32(day)}
	if err != nil || token == "" {
		return v, start, err
	}
	at, ok := v.verify(token)
	switch {
	case !ok:
		return nil, at, errorf(ErrInvalid, "the page token is damaged, or comes from another database or from before a restore")
	case at.Expression != start.Expression:
		return nil, at, errorf(ErrInvalid, "the page token belongs to another expression")
	case q.AsOf != "" && at.Day != start.Day:
		return nil, at, errorf(ErrInvalid, "the page token belongs to another as-of day")
	case at.Version < v.catalog.Era.First:
		return nil, at, errorf(ErrExpired, "the page token has expired: users have been erased since version %d, so start again from the first page", at.Version)
	case at.Version != v.number:
		if v = db.kept(at.Version); v == nil {
			return nil, at, errorf(ErrExpired,
				"the page token has expired: the data has changed since version %d, so start again from the first page", at.Version)
		}
	}
	return v, at, nil
}

func (v *Version) sign(at bookmark) string {
	data, _ := binary.Append(nil, binary.LittleEndian, at) // fails only for a type without a fixed size
	mac := hmac.New(sha256.New, []byte(v.catalog.Epoch))
	mac.Write(data)
	return base64.RawURLEncoding.EncodeToString(mac.Sum(append([]byte{FormatVersion}, data...))[:1+len(data)+16])
}

func (v *Version) verify(token string) (at bookmark, ok bool) {
	data, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil || len(data) == 0 || binary.Read(bytes.NewReader(data[1:]), binary.LittleEndian, &at) != nil {
		return at, false
	}
	return at, hmac.Equal([]byte(token), []byte(v.sign(at)))
}
