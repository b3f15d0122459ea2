package cli

import (
	"fmt"
	"strings"

	"github.com/throngdb/throng/server/files/export"
)

func (a *app) noteExport(job export.Job, s *export.Summary) {
	for _, group := range s.Groups {
		what, where := quantity(group.Rows, "user"), group.Files[0]
		switch {
		case job.Format.IsBitmap() && len(s.Groups) > 1:
			what = "a bitmap"
		case job.Format.IsBitmap():
			what = quantity(s.Users, "user")
		case job.Audience != nil:
			what = quantity(group.Rows, "row")
		case job.Changes != nil:
			what = fmt.Sprintf("%s (%s entered, %s exited)", quantity(group.Rows, "change"), grouped(s.Entered), grouped(s.Exited))
		}
		if n := len(group.Files); n > 1 {
			where = fmt.Sprintf("%d parts, %s to %s", n, where, group.Files[n-1])
		}
		if job.Path != "-" {
			a.notef("Exported %s to %s.", what, where)
		}
	}
	if job.Sample != nil && s.Users/uint64(len(job.Expressions)) < job.Sample.GetSize() {
		a.notef("A segment has fewer than %s, so the sample holds all of it.", quantity(job.Sample.GetSize(), "user"))
	}
	a.noteDropped(job, s.Dropped)
	if s.Guarded > 0 {
		a.notef("%s got a leading ' so that no spreadsheet runs a formula; --raw leaves it out.", quantity(s.Guarded, "cell"))
	}
	if s.Removed != nil {
		a.notef("Removed what was left of an earlier export: %s.", strings.Join(s.Removed, ", "))
	}
}

func (a *app) noteDropped(job export.Job, d export.Dropped) {
	phoneHint := ""
	if job.Audience.GetRegion() == "" {
		phoneHint = " A number without a country code needs --region."
	}
	for _, note := range []struct {
		count        uint64
		noun, format string
	}{
		{d.Empty, "row", "Dropped %s with no address."},
		{d.Invalid, "row", "Dropped %s with no valid address."},
		{d.Duplicate, "duplicate row", "Dropped %s."},
		{d.Claimed, "row", "Dropped %s with an address that an earlier arm or segment has."},
		{d.Shared, "row", "Did not remove %s whose addresses a member still has."},
		{d.InvalidEmails, "invalid e-mail cell", "Left out %s."},
		{d.InvalidPhones, "invalid phone number", "Left out %s." + phoneHint},
	} {
		if note.count > 0 {
			a.notef(note.format, quantity(note.count, note.noun))
		}
	}
}
