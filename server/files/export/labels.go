package export

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/throngdb/throng/grammar"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// settleNames gives each of several expressions a name for its files: that of
// its saved segment or tag, or else its place in the list.
func (job *Job) settleNames() error {
	if len(job.Names) == 0 && len(job.Expressions) > 1 {
		for i, expression := range job.Expressions {
			name := strconv.Itoa(i + 1)
			switch syntax, _ := grammar.Parse(expression); e := syntax.(type) { // The service reports mistakes.
			case *grammar.Segment:
				name = e.Name
			case *grammar.Name:
				name = e.Text
			}
			job.Names = append(job.Names, strings.Map(labelRune, name))
		}
	}
	if len(job.Names) > 0 && len(job.Names) != len(job.Expressions) {
		return fmt.Errorf("--names has %d names for %d expressions", len(job.Names), len(job.Expressions))
	}
	if err := checkLabels(job.Names); err != nil {
		return fmt.Errorf("%w; choose others with --names", err)
	}
	return checkLabels(job.Arms)
}

func labelRune(r rune) rune {
	if r == '-' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
		return r
	}
	return '_'
}

// checkLabels also allows for file systems that ignore case.
func checkLabels(labels []string) error {
	taken := map[string]bool{}
	for _, label := range labels {
		switch {
		case label == "" || strings.Map(labelRune, label) != label:
			return fmt.Errorf("%q goes in a file's name, so it takes letters, digits, - and _", label)
		case taken[strings.ToLower(label)]:
			return fmt.Errorf("two files would have the name %q", label)
		}
		taken[strings.ToLower(label)] = true
	}
	return nil
}

// label returns what stands before the extension of a message's file.
func (job *Job) label(m *throngv1.ExportResponse) (label string) {
	if i := int(m.GetSegment()); i < len(job.Names) {
		label += "." + job.Names[i]
	}
	if i := int(m.GetArm()); i < len(job.Arms) {
		label += "." + job.Arms[i]
	}
	if job.Audience != nil {
		switch m.GetMovement() {
		case throngv1.Movement_MOVEMENT_ENTERED:
			label += ".add"
		case throngv1.Movement_MOVEMENT_EXITED:
			label += ".remove"
		}
	}
	return label
}
