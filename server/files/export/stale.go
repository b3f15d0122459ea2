package export

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/throngdb/throng/server/files"
)

// removeStale deletes what an earlier export under the same name wrote and this
// one will not replace, since a reader would take its users for current ones. If
// some such file may be another's, it deletes nothing and fails.
func (s *fileSet) removeStale() error {
	if s.job.Path == "-" || isStream(s.job.Path) {
		return nil
	}
	var stale []string
	numbers := partNumbers(s.job.Path)
	for _, group := range s.groups {
		paths, err := group.stale(numbers)
		if err != nil {
			return err
		}
		stale = append(stale, paths...)
	}
	for _, path := range stale {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("an earlier export is in the way: %w", err)
		}
		s.summary.Removed = append(s.summary.Removed, path)
	}
	return nil
}

var partInName = regexp.MustCompile(`\.part(\d{4})\b`)

// partNumbers returns, in order, the numbers that parts beside a path may have.
// A reader may have taken away any of them, so a gap is not their end.
func partNumbers(path string) (numbers []int) {
	directory, name := filepath.Split(path)
	entries, err := os.ReadDir(directory + ".")
	if err != nil { // A drop box can be written but not listed.
		for number := range maxParts {
			numbers = append(numbers, number+1)
		}
		return numbers
	}
	stem := files.SplitName(name).Stem
	for _, entry := range entries {
		if rest, ok := strings.CutPrefix(entry.Name(), stem); ok {
			for _, match := range partInName.FindAllStringSubmatch(rest, -1) {
				if number, _ := strconv.Atoi(match[1]); number != uncut {
					numbers = append(numbers, number)
				}
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// stale returns the group's whole file and those of the numbered parts that
// exist, but for the ones that it has written.
func (p *parts) stale(numbers []int) (paths []string, _ error) {
	inParts := p.set.job.MaxRows > 0
	if inParts {
		surplus, _ := slices.BinarySearch(numbers, len(p.Files)+1)
		numbers = append([]int{uncut}, numbers[surplus:]...)
	}
	for _, number := range numbers {
		path := p.path(number)
		info, err := os.Lstat(path)
		if err != nil {
			continue
		}
		// Without marks, the name must do for a surplus part, or a nightly export
		// would fail whenever its segment shrank.
		marked, keepsMarks := hasMark(path, info)
		if byName := !keepsMarks && inParts && number != uncut; !info.Mode().IsRegular() || !marked && !byName {
			return nil, fmt.Errorf("%s would pass for this export's output, and is not known to be from an earlier run of it; "+
				"move or remove it, or choose another name with -o", path)
		}
		paths = append(paths, path)
	}
	return paths, nil
}
