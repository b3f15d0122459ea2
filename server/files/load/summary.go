package load

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/table"
)

// examplesShown is how many bad rows of a file, or odd names, are listed one by one.
const examplesShown = 5

// Summary says what an import read, what it skipped, and what it changed.
type Summary struct {
	Files      []*FileSummary `json:"files"`
	DryRun     bool           `json:"dry_run"`
	Rows       uint64         `json:"rows"`
	Tags       uint64         `json:"tags"`
	Attributes uint64         `json:"attributes,omitempty"`
	Events     uint64         `json:"events,omitempty"`
	// Columns describes the columns whose values were read.
	Columns []ColumnSummary `json:"columns,omitempty"`
	// SimilarNames lists the tags or events whose names may be spellings of one another.
	SimilarNames []string `json:"similar_names,omitempty"`
	// NullNames lists the tags that are named like a missing value, and ListNames
	// the first few that look like several tags.
	NullNames []string `json:"null_names,omitempty"`
	ListNames []string `json:"list_names,omitempty"`
	// The rest is zero after a dry run.
	NewUsers uint64 `json:"new_users"`
	Added    uint64 `json:"added"`
	Removed  uint64 `json:"removed"`
	Version  uint64 `json:"version"`
	// SkippedErased is how many of the Rows were skipped for being about erased users.
	SkippedErased uint64 `json:"skipped_erased,omitempty"`
}

// ColumnSummary says how one column was read.
type ColumnSummary struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Notes say what is not obvious about that, and which options change it.
	Notes []string `json:"notes,omitempty"`
}

// FileSummary says how one file was read.
type FileSummary struct {
	Name        string            `json:"name"`
	Format      files.Format      `json:"format"`
	Compression files.Compression `json:"compression,omitempty"`
	Delimiter   string            `json:"delimiter,omitempty"`
	Sheet       string            `json:"sheet,omitempty"`
	Columns     []string          `json:"columns,omitempty"`
	// UnnamedColumns numbers, from 1, those that were left out for having no name.
	UnnamedColumns []int `json:"unnamed_columns,omitempty"`
	// HeaderLine is the line that was taken as the header, or 0.
	HeaderLine int `json:"header_line,omitempty"`
	oneLine    bool

	// Rows counts the rows that were imported, or the values of a bitmap.
	Rows uint64 `json:"rows"`
	// TextIDs and WithoutTag count some of those rows.
	TextIDs     uint64 `json:"text_ids"`
	WithoutTag  uint64 `json:"without_tag"`
	Skipped     `json:"skipped"`
	FirstTextID string `json:"first_text_id,omitempty"`
	// Addresses counts the TextIDs that are e-mail addresses, and Capitalized
	// those of them that are not in lower case.
	Addresses        uint64 `json:"addresses,omitempty"`
	Capitalized      uint64 `json:"capitalized,omitempty"`
	FirstCapitalized string `json:"first_capitalized,omitempty"`
	FirstNonAddress  string `json:"first_non_address,omitempty"`
	// FirstBadRows describes the first few bad rows.
	FirstBadRows []string `json:"first_bad_rows,omitempty"`
}

// Skipped counts the rows that were left out, by reason.
type Skipped struct {
	TitleRows       uint64 `json:"title_rows"`
	RepeatedHeaders uint64 `json:"repeated_headers"`
	EmptyRows       uint64 `json:"empty_rows"`
	HiddenRows      uint64 `json:"hidden_rows"`
	TotalRows       uint64 `json:"total_rows"`
	FooterRows      uint64 `json:"footer_rows,omitempty"`
	WithoutID       uint64 `json:"without_id"`
	Filtered        uint64 `json:"filtered"`
	BadRows         uint64 `json:"bad_rows"`
}

func (s *Summary) rows() (n uint64) {
	for _, file := range s.Files {
		n += file.Rows
	}
	return n
}

func (s *Summary) finish(job *Job, names map[string]struct{}, reply *throngv1.ImportResponse) {
	s.Rows, s.SimilarNames = s.rows(), similarNames(names)
	if job.Mode() == Events {
		s.Events = uint64(len(names))
	} else {
		s.Tags = uint64(len(names))
	}
	if job.TagColumn != "" {
		s.NullNames, s.ListNames = oddNames(names, job.Prefix)
	}
	s.NewUsers, s.Added, s.Removed, s.Version = reply.GetNewUsers(), reply.GetAdded(), reply.GetRemoved(), reply.GetVersion()
	s.SkippedErased = reply.GetSkippedErased()
}

// similarNames returns the names that differ from another only in case, in the
// width of their letters or by a final period, with each beside its like.
func similarNames(names map[string]struct{}) (similar []string) {
	spellings := map[string][]string{}
	for name := range names {
		key := strings.TrimSuffix(strings.ToLower(norm.NFKC.String(name)), ".")
		spellings[key] = append(spellings[key], name)
	}
	maps.DeleteFunc(spellings, func(_ string, group []string) bool { return len(group) == 1 })
	for _, key := range slices.Sorted(maps.Keys(spellings)) {
		slices.Sort(spellings[key])
		similar = append(similar, spellings[key]...)
	}
	return similar
}

func (f *FileSummary) describe(r *table.Reader) {
	f.Format, f.Sheet, f.HeaderLine, f.oneLine = r.Format, r.Sheet, r.HeaderLine, r.OneLine
	if len(r.Columns) > 1 {
		f.Delimiter = r.Delimiter.String()
	}
	if len(r.Columns) != 1 || r.Columns[0] != "" {
		f.Columns = r.Columns
	}
	f.TitleRows, f.RepeatedHeaders, f.EmptyRows = uint64(r.TitleRows), r.RepeatedHeaders, r.EmptyRows
	f.HiddenRows, f.TotalRows, f.FooterRows = r.HiddenRows, r.TotalRows, r.FooterRows
}

func (f *FileSummary) skipBad(row *table.RowError) {
	if f.BadRows++; f.BadRows <= examplesShown {
		f.FirstBadRows = append(f.FirstBadRows, row.Error())
	}
}

// What a byte of an ID says about its being an e-mail address.
const (
	atSign uint8 = 1 << iota
	separator
	capital
)

var addressTraits = func() [256]uint8 {
	traits := [256]uint8{'@': atSign, ' ': separator, ',': separator, ';': separator, ':': separator, '<': separator}
	for c := 'A'; c <= 'Z'; c++ {
		traits[c] = capital
	}
	return traits
}()

func (f *FileSummary) noteTextID(id string) {
	if f.TextIDs++; f.TextIDs == 1 {
		f.FirstTextID = strings.Clone(id)
	}
	var traits uint8
	if strings.IndexByte(id, '@') >= 0 {
		for i := range len(id) {
			traits |= addressTraits[id[i]]
		}
	}
	if traits&(atSign|separator) != atSign {
		if f.FirstNonAddress == "" {
			f.FirstNonAddress = strings.Clone(id)
		}
		return
	}
	if f.Addresses++; traits&capital != 0 {
		if f.Capitalized++; f.Capitalized == 1 {
			f.FirstCapitalized = strings.Clone(id)
		}
	}
}
