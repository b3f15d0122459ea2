package xlsx

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The size of a sheet.
const maxRows, maxColumns = 1 << 20, 1 << 14

// area is some cells. Rows count from one, and columns from zero.
type area struct{ top, bottom, left int }

// outline is what a sheet says of its rows only after them, or in other parts.
type outline struct {
	merged   []area // those of several rows, from the top down
	totals   []area
	filtered bool
}

// outlineTag matches after the bracket that opens a tag.
var outlineTag = regexp.MustCompile(`^(?:\w+:)?(?:filterColumn\s|mergeCell\s[^>]*\bref\s*=\s*["']([^"']*))`)

// readOutline looks only at the starts of tags, which takes a fraction of the
// time that parsing does. It also reaches the sheet's checksum.
func (b *Book) readOutline(s Sheet) (o outline, _ error) {
	part, err := b.archive.open(s.part, maxSheetBytes)
	if err != nil {
		return o, err
	}
	defer func() { _ = part.Close() }() // It was only read.
	tags := bufio.NewScanner(part)
	tags.Buffer(make([]byte, 64<<10), maxCellBytes)
	tags.Split(splitAtTags)
	for tags.Scan() {
		match := outlineTag.FindSubmatch(tags.Bytes())
		if match == nil || match[1] == nil {
			o.filtered = o.filtered || match != nil
		} else if merged, err := parseArea(string(match[1])); err != nil {
			return o, err
		} else if merged.bottom > merged.top {
			o.merged = append(o.merged, merged)
		}
	}
	if errors.Is(tags.Err(), bufio.ErrTooLong) {
		return o, fmt.Errorf("a cell is longer than %d MiB", maxCellBytes>>20)
	}
	slices.SortFunc(o.merged, func(a, b area) int { return cmp.Compare(a.top, b.top) })
	err = cmp.Or(tags.Err(), b.readTables(s, &o))
	return o, err
}

const maxCellBytes = 8 << 20

// splitAtTags cuts at each opening bracket, and keeps the tags that outlineTag may match.
func splitAtTags(data []byte, _ bool) (advance int, tag []byte, _ error) {
	for {
		n := bytes.IndexByte(data[advance:], '<')
		if n < 0 {
			return advance, nil, nil // What follows the last bracket closes the sheet.
		}
		tag, advance = data[advance:advance+n], advance+n+1
		if name, _, _ := bytes.Cut(tag, []byte(" ")); bytes.Contains(name, []byte("mergeCell")) || bytes.Contains(name, []byte("filterColumn")) {
			return advance, tag, nil
		}
	}
}

func (b *Book) readTables(s Sheet, o *outline) error {
	links, err := b.archive.links(s.part)
	for _, part := range links.to("table") {
		var table struct {
			Area    string     `xml:"ref,attr"`
			Totals  int        `xml:"totalsRowCount,attr"`
			Filters []struct{} `xml:"autoFilter>filterColumn"`
		}
		if err := b.archive.decode(part, &table); err != nil {
			return err
		}
		whole, err := parseArea(table.Area)
		if err != nil {
			return err
		}
		if o.filtered = o.filtered || len(table.Filters) > 0; table.Totals > 0 {
			o.totals = append(o.totals, area{whole.bottom - table.Totals + 1, whole.bottom, whole.left})
		}
	}
	return err
}

// parseArea reads B2:C4, or one cell.
func parseArea(name string) (area, error) {
	first, last, _ := strings.Cut(name, ":")
	left, top, err := parsePlace(first)
	_, bottom, lastErr := parsePlace(cmp.Or(last, first))
	return area{top, bottom, left}, cmp.Or(err, lastErr)
}

// parsePlace reads B2.
func parsePlace(name string) (column, row int, _ error) {
	letters := 0
	for ; letters < min(len(name), 3) && name[letters]|0x20-'a' < 26; letters++ {
		column = 26*column + int(name[letters]|0x20-'a') + 1
	}
	row, err := strconv.Atoi(name[letters:])
	if err != nil || column < 1 || column > maxColumns || row < 1 || row > maxRows {
		return 0, 0, fmt.Errorf("%.20q names no cell", name)
	}
	return column - 1, row, nil
}
