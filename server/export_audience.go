package server

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/ads"
)

var platforms = map[throngv1.Platform]ads.Platform{
	throngv1.Platform_PLATFORM_GOOGLE: ads.Google,
	throngv1.Platform_PLATFORM_META:   ads.Meta,
	throngv1.Platform_PLATFORM_TIKTOK: ads.TikTok,
}

// audienceForm returns an audience's form, and the columns that it reads.
func audienceForm(a *throngv1.Audience) (_ *ads.Form, columns []string, _ error) {
	form := &ads.Form{Platform: platforms[a.GetPlatform()], Email: a.GetEmail() != "", Phone: a.GetPhone() != "", Region: strings.ToUpper(a.GetRegion())}
	if err := form.Check(); err != nil {
		return nil, nil, invalidf("%v", err)
	}
	for _, column := range []string{a.GetEmail(), a.GetPhone()} {
		if column != "" {
			columns = append(columns, column)
		}
	}
	return form, columns, nil
}

func (e *exportStream) setAudienceHeader(form ads.Form) {
	e.header = nil
	for _, name := range form.Header() {
		e.header = append(e.header, &throngv1.ExportColumn{Name: name, Kind: throngv1.Kind_KIND_TEXT})
	}
}

// newList starts the current group's list. A user has the same arm in every
// segment, so an address has too. Only priority also keeps segments apart.
func (e *exportStream) newList() *ads.List {
	list := &ads.List{Form: *e.form, Claims: e.claims, Side: e.group.arm}
	if e.byPriority {
		list.Side += e.group.segment * maxGroups
	}
	return list
}

// sendAudience adds to a list some users whose columns are in a form.
func (e *exportStream) sendAudience(ctx context.Context, list *ads.List, form ads.Form, users *engine.Selection) error {
	e.setAudienceHeader(list.Form)
	return users.EachRows(ctx, func(rows engine.Rows) error {
		// A hash may be far longer than the value that it stands for.
		const messageRows = 1 << 14
		for from := 0; from < rows.Len(); from += messageRows {
			hashed, d := list.Add(form, rows.Slice(from, min(from+messageRows, rows.Len())).Values)
			dropped := &throngv1.Dropped{Empty: d.Empty, Invalid: d.Invalid, Duplicate: d.Duplicate, Shared: d.Shared, Claimed: d.Claimed,
				InvalidEmails: d.InvalidEmails, InvalidPhones: d.InvalidPhones}
			if err := e.sendValues(&throngv1.ExportResponse{Dropped: dropped}, hashed); err != nil {
				return err
			}
		}
		return nil
	})
}

// sendRemovals sends the addresses of a delta's exits that no member has.
func (e *exportStream) sendRemovals(ctx context.Context, delta *engine.Delta) error {
	list, forms := &ads.List{Form: *e.form, Spared: new(ads.Spared)}, make([]ads.Form, len(delta.Exits))
	anyLeft := false
	for i, exit := range delta.Exits {
		if err := json.Unmarshal([]byte(exit.Form), &forms[i]); err != nil {
			return err
		}
		// Before a reset, the feed may have sent a column that it sends no more.
		list.Form.Email, list.Form.Phone = list.Form.Email || forms[i].Email, list.Form.Phone || forms[i].Phone
		err := exit.EachRows(ctx, func(rows engine.Rows) error {
			anyLeft = true
			list.Spared.Leaving(forms[i], rows.Values)
			return nil
		})
		if err != nil {
			return err
		}
	}
	if e.setAudienceHeader(list.Form); !anyLeft {
		return nil
	}
	err := delta.Members.EachRows(ctx, func(rows engine.Rows) error {
		list.Spared.Remaining(*e.form, rows.Values)
		return nil
	})
	for i := 0; err == nil && i < len(forms); i++ {
		err = e.sendAudience(ctx, list, forms[i], delta.Exits[i].Selection)
	}
	return err
}
