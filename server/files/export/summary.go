package export

import (
	"cmp"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
)

// Summary says what an export wrote.
type Summary struct {
	// Users is how many were read, and Rows how many rows came of them.
	Users   uint64       `json:"users"`
	Rows    uint64       `json:"rows"`
	Version uint64       `json:"version"`
	Format  files.Format `json:"format"`
	Files   []string     `json:"files"`
	// Groups has an item for each segment and arm, or each half of a platform's delta.
	Groups []*Group `json:"groups"`
	// Entered and Exited count a delta's rows.
	Entered uint64 `json:"entered"`
	Exited  uint64 `json:"exited"`
	// Guarded counts the cells that were given a leading apostrophe.
	Guarded  uint64   `json:"guarded"`
	Dropped  Dropped  `json:"dropped"`
	Warnings []string `json:"warnings,omitempty"`
	// Removed names the files of an earlier export that this one did not replace.
	Removed []string `json:"removed,omitempty"`
}

// Group is one file, or the parts that it was cut into.
type Group struct {
	Files []string `json:"files"`
	Rows  uint64   `json:"rows"`
}

// Dropped says what an ad platform's files leave out, as throngv1.Dropped does.
type Dropped struct {
	Empty         uint64 `json:"empty"`
	Invalid       uint64 `json:"invalid"`
	Duplicate     uint64 `json:"duplicate"`
	Shared        uint64 `json:"shared"`
	Claimed       uint64 `json:"claimed"`
	InvalidEmails uint64 `json:"invalid_emails"`
	InvalidPhones uint64 `json:"invalid_phones"`
}

// Rows returns how many rows were dropped.
func (d Dropped) Rows() uint64 { return d.Empty + d.Invalid + d.Duplicate + d.Shared + d.Claimed }

func (s *Summary) add(m *throngv1.ExportResponse, rows uint64) {
	s.Version, s.Rows = m.GetVersion(), s.Rows+rows
	s.Warnings = append(s.Warnings, m.GetWarnings()...)
	switch m.GetMovement() {
	case throngv1.Movement_MOVEMENT_ENTERED:
		s.Entered += rows
	case throngv1.Movement_MOVEMENT_EXITED:
		s.Exited += rows
	}
	d, more := &s.Dropped, m.GetDropped()
	d.Empty += more.GetEmpty()
	d.Invalid += more.GetInvalid()
	d.Duplicate += more.GetDuplicate()
	d.Shared += more.GetShared()
	d.Claimed += more.GetClaimed()
	d.InvalidEmails += more.GetInvalidEmails()
	d.InvalidPhones += more.GetInvalidPhones()
	s.Users = cmp.Or(m.GetCount(), s.Rows+d.Rows())
}
