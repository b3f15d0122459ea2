package load

import (
	"io"
	"sync/atomic"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/cell"
	"github.com/throngdb/throng/server/files/table"
	"github.com/throngdb/throng/server/files/where"
)

// Job describes one import.
type Job struct {
	// Paths names the files; "-" is Stdin.
	Paths  []string
	Stdin  io.Reader
	Format files.Format
	Table  table.Options

	// IDColumn may be empty for a bare list of IDs.
	IDColumn string
	// RowIDs numbers the rows from 1, across all files, in place of IDColumn.
	RowIDs bool
	// LowercaseIDs makes one user of Ann@example.com and ann@example.com.
	LowercaseIDs bool

	// Tags go to every user. Without them, TagColumn holds each row's tags,
	// with Split between them.
	Tags      []string
	TagColumn string
	Split     string

	// Columns become attributes. Without any, all do but those of IDs and Locations.
	Columns   []string
	Locations []Location
	// Of a user's rows, those that rank highest by Latest count, and Keep
	// chooses among them.
	Latest []string
	Keep   throngv1.Keep

	// Event names every row's event, unless EventColumn does.
	Event, EventColumn string
	// Time is one column, or a date's and a time of day's. Amount is a column,
	// or two to multiply.
	Time, Amount []string
	// Rows of one user and day count once if they agree in Distinct. A value in
	// By also counts for the event NAME:value.
	Distinct, By string

	// Prefix goes before every name that is made.
	Prefix string
	// Where, if set, is what a row must pass.
	Where *where.Filter
	// Types, Decimal and DateOrder overrule what the cells suggest.
	Types     map[string]cell.Kind
	Decimal   cell.Mark
	DateOrder cell.Order

	Append, Replace, AllowShrink bool
	// SkipBad passes over bad rows, and counts them.
	SkipBad bool
	// DryRun reads and checks everything, and never connects.
	DryRun bool

	// Consumed, if set, grows by every byte read from the files, in each pass.
	Consumed *atomic.Int64
}

// Location is an attribute that is made from two columns.
type Location struct{ Name, Latitude, Longitude string }

// Mode is what an import makes of its rows.
type Mode uint8

// The modes.
const (
	Tags Mode = iota
	Attributes
	Events
)

// Mode follows from which options are set.
func (job *Job) Mode() Mode {
	switch {
	case job.Event != "" || job.EventColumn != "":
		return Events
	case job.Tags == nil && job.TagColumn == "" && (job.IDColumn != "" || job.RowIDs):
		return Attributes
	}
	return Tags
}

// Passes returns how many times the files are read.
func (job *Job) Passes() int {
	if job.Mode() == Tags && job.Where == nil {
		return 1
	}
	return 2
}
