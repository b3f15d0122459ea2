package load

import (
	"bytes"
	"errors"

	"github.com/tidwall/gjson"

	"github.com/throngdb/throng/server/files/cell"
	"github.com/throngdb/throng/server/files/table"
)

var (
	errNestedTag = errors.New("this holds an object or a nested list, where a tag's name belongs (if it really is the name, use --raw)")
	errCutList   = errors.New("this list is cut off or shortened (if it really is one tag, use --raw)")
)

// mayOpenList marks the first bytes of the cells that can be more or less than one tag.
var mayOpenList = [256]bool{'[': true, '{': true, '"': true, '\\': true}

// tagList gathers the tags of one cell.
type tagList [][]byte

func (tags *tagList) add(tag []byte) {
	if tag = table.Trim(tag); len(tag) > 0 {
		*tags = append(*tags, tag)
	}
}

// read takes a list as some program prints it, or items with split between
// them, or just one tag.
func (tags *tagList) read(text []byte, split string, raw bool) error {
	if *tags = (*tags)[:0]; len(text) > 1 && mayOpenList[text[0]] && !raw {
		if isList, err := tags.readPrinted(text); isList || err != nil {
			return err
		}
		*tags = (*tags)[:0]
		// Spark and Athena print [a, b], which only --split tells from a name.
		if split != "" && text[0] == '[' && bytes.IndexByte(text, ']') == len(text)-1 {
			text = text[1 : len(text)-1]
		}
	}
	if split == "" {
		tags.add(text)
		return nil
	}
	for tag := range bytes.SplitSeq(text, []byte(split)) {
		tags.add(tag)
	}
	return nil
}

// readPrinted knows JSON's ["a"], Python's ['a', 'b'], NumPy's ['a' 'b'],
// PostgreSQL's {a,"b c"} and Mailchimp's "a","b".
func (tags *tagList) readPrinted(text []byte) (isList bool, err error) {
	first, inner, last := text[0], text[1:len(text)-1], text[len(text)-1]
	switch {
	case first == '[' && gjson.ValidBytes(text):
		for _, item := range gjson.ParseBytes(text).Array() {
			if item.Type == gjson.JSON {
				return true, errNestedTag
			}
			tags.add([]byte(item.String()))
		}
		return true, nil
	case bytes.HasPrefix(text, []byte("[{'")), bytes.HasPrefix(text, []byte("[['")), first == '{' && len(inner) > 0 && gjson.ValidBytes(text):
		return true, errNestedTag
	case first == '[' && last == ']' && tags.readItems(inner, false):
		return true, nil
	case first == '[' && (text[1] == '\'' || text[1] == '"'):
		return true, errCutList
	case first == '{':
		return last == '}' && tags.readItems(inner, true), nil
	}
	return first == '"' && tags.readItems(text, false), nil
}

// readItems reads quoted items, and passes over the words for a missing one.
// In a PostgreSQL array, an item needs no quotes and an apostrophe is none.
func (tags *tagList) readItems(text []byte, postgres bool) bool {
	for {
		if text = bytes.TrimLeft(text, ", \r\n"); len(text) == 0 {
			return true
		}
		var item []byte
		if text[0] == '"' || text[0] == '\'' && !postgres {
			var closed bool
			if item, text, closed = cutQuoted(text); !closed {
				return false
			}
			tags.add(item)
			continue
		}
		item, text, _ = bytes.Cut(text, []byte(","))
		switch {
		case postgres && string(item) == "NULL", !postgres && cell.IsNullWord(item):
		case !postgres || bytes.ContainsAny(item, `{}" `):
			return false
		default:
			tags.add(item)
		}
	}
}

// cutQuoted takes the string that opens text. A backslash escapes a quote or itself.
func cutQuoted(text []byte) (item, rest []byte, closed bool) {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return item, text[i+1:], true
		}
		if text[i] == '\\' && i+1 < len(text) && (text[i+1] == text[0] || text[i+1] == '\\') {
			i++
		}
		item = append(item, text[i])
	}
	return nil, nil, false
}
