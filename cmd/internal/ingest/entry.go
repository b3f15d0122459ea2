package ingest

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// maxEntryBytes is far above what fits the format, and keeps a batch within one call.
const maxEntryBytes = 16 << 10

// Format says how to read entries.
type Format struct {
	// Create makes the names that do not exist. Otherwise their entries are bad.
	Create bool
	// Ignore lists the fields that are not meant for Throng.
	Ignore []string
}

// belongsTo has the fields that may appear once, each with the one that it needs.
var belongsTo = map[string]string{
	"user": "user", "event": "event", "time": "event", "amount": "event",
	"location": "location", "lat": "location", "lon": "location", "attribute": "attribute", "value": "attribute",
}

// parse turns an entry into changes. Their names and values are the server's to judge.
func (f Format) parse(e entry) (*throngv1.StreamEntry, error) {
	fields, tagging, err := f.split(e.fields)
	if err != nil {
		return nil, err
	}
	user := fields["user"]
	if user == "" {
		return nil, errors.New(`it has no "user"`)
	}
	var changes []*throngv1.Change
	for _, t := range tagging {
		changes = append(changes, f.tagChanges(user, t[1], t[0] == "tag")...)
	}
	if name, ok := fields["event"]; ok {
		record := &throngv1.Record{Event: name, Id: user, Time: timeOf(fields["time"], e.id), Amount: fields["amount"], Create: f.Create}
		changes = append(changes, &throngv1.Change{Change: &throngv1.Change_Record{Record: record}})
	}
	if name, ok := fields["location"]; ok {
		if fields["lat"] == "" || fields["lon"] == "" {
			return nil, errors.New(`"location" needs "lat" and "lon"`)
		}
		changes = append(changes, f.set(user, name, fields["lat"]+","+fields["lon"], throngv1.Kind_KIND_LOCATION))
	}
	if name, ok := fields["attribute"]; ok {
		if _, ok := fields["value"]; !ok {
			return nil, errors.New(`"attribute" needs "value"`)
		}
		changes = append(changes, f.set(user, name, fields["value"], throngv1.Kind_KIND_UNSPECIFIED))
	}
	if len(changes) == 0 {
		return nil, errors.New(`it has no "event", "tag", "untag", "location" or "attribute"`)
	}
	return &throngv1.StreamEntry{Changes: changes}, nil
}

// split returns the fields that appear once, and the tags and untags in order.
func (f Format) split(pairs []string) (fields map[string]string, tagging [][]string, err error) {
	fields, size := map[string]string{}, 0
	for pair := range slices.Chunk(pairs, 2) {
		name, value := pair[0], pair[len(pair)-1]
		if slices.Contains(f.Ignore, name) {
			continue
		}
		_, repeated := fields[name]
		switch size += len(name) + len(value); {
		case size > maxEntryBytes:
			return nil, nil, fmt.Errorf("it has more than %d bytes", maxEntryBytes)
		case name != "tag" && name != "untag" && belongsTo[name] == "":
			return nil, nil, fmt.Errorf("the field %.40q is unknown; if it is not meant for Throng, use --ignore", name)
		case !utf8.ValidString(value):
			return nil, nil, fmt.Errorf("%q is not UTF-8", name)
		case repeated:
			return nil, nil, fmt.Errorf("%q appears twice", name)
		case belongsTo[name] == "":
			tagging = append(tagging, []string{name, value})
		default:
			fields[name] = value
		}
	}
	for name := range fields {
		if _, ok := fields[belongsTo[name]]; !ok {
			return nil, nil, fmt.Errorf("%q needs %q", name, belongsTo[name])
		}
	}
	return fields, tagging, nil
}

func (f Format) tagChanges(user, tag string, member bool) (changes []*throngv1.Change) {
	add := &throngv1.Add{Tag: tag, Create: f.Create}
	if member || f.Create {
		changes = append(changes, &throngv1.Change{Change: &throngv1.Change_Add{Add: add}})
	}
	if member {
		add.Ids = []string{user}
		return changes
	}
	return append(changes, &throngv1.Change{Change: &throngv1.Change_Remove{Remove: &throngv1.Remove{Tag: tag, Ids: []string{user}}}})
}

func (f Format) set(user, attribute, value string, kind throngv1.Kind) *throngv1.Change {
	return &throngv1.Change{Change: &throngv1.Change_Set{Set: &throngv1.Set{Id: user, Attribute: attribute, Value: value, Kind: kind, Create: f.Create}}}
}

// timeOf spells an event's time for the server. Without one it is when the entry
// was added, however much later that is read.
func timeOf(text string, added id) string {
	var at time.Time
	switch n, err := strconv.ParseUint(text, 10, 63); {
	case text == "":
		at = time.UnixMilli(int64(added.ms))
	case err == nil && len(text) == 10:
		at = time.Unix(int64(n), 0)
	case err == nil && len(text) == 13:
		at = time.UnixMilli(int64(n))
	default:
		return text
	}
	return at.UTC().Format(time.RFC3339)
}
