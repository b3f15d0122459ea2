package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gomodule/redigo/redis"

	"github.com/throngdb/throng/cmd/internal/source"
)

// id is an entry's place in its stream.
type id struct{ ms, sequence uint64 }

func parseID(text string) (id, error) {
	first, second, _ := strings.Cut(text, "-")
	ms, err := strconv.ParseUint(first, 10, 64)
	sequence, secondErr := strconv.ParseUint(second, 10, 64)
	return id{ms, sequence}, cmp.Or(err, secondErr)
}

func (i id) String() string {
	return strconv.FormatUint(i.ms, 10) + "-" + strconv.FormatUint(i.sequence, 10)
}

func (i id) compare(other id) int {
	return cmp.Or(cmp.Compare(i.ms, other.ms), cmp.Compare(i.sequence, other.sequence))
}

func (i id) after(other id) bool { return i.compare(other) > 0 }

// entry has no fields if it was deleted while it was pending.
type entry struct {
	id     id
	fields []string // names and values
}

func parseEntry(reply any) (e entry, err error) {
	parts, err := redis.Values(reply, nil)
	var text string
	if err == nil {
		_, err = redis.Scan(parts, &text, &e.fields)
	}
	if err == nil {
		e.id, err = parseID(text)
	}
	return e, err
}

func parseEntries(reply any, err error) ([]entry, error) {
	items, err := redis.Values(reply, err)
	entries := make([]entry, len(items))
	for i := 0; err == nil && i < len(items); i++ {
		entries[i], err = parseEntry(items[i])
	}
	return entries, err
}

// stream is a stream as one of its groups sees it.
type stream struct {
	*source.Conn
	key, group string
}

// deliver returns the consumer's pending entries if from is "0", and new ones if it is ">".
func (s stream) deliver(consumer, from string, wait bool) ([]entry, error) {
	args := redis.Args{"GROUP", s.group, consumer, "COUNT", batchEntries}
	if wait {
		args = args.Add("BLOCK", idleMilliseconds)
	}
	streams, err := redis.Values(s.Do("XREADGROUP", args.Add("STREAMS", s.key, from)...))
	if errors.Is(err, redis.ErrNil) {
		return nil, nil
	}
	var only, entries []any
	if err == nil {
		_, err = redis.Scan(streams, &only)
	}
	if err == nil {
		_, err = redis.Scan(only, nil, &entries)
	}
	return parseEntries(entries, err)
}

// between returns the first entries that come after one ID, up to another.
func (s stream) between(after, last id) ([]entry, error) {
	return parseEntries(s.Do("XRANGE", s.key, "("+after.String(), last.String(), "COUNT", batchEntries))
}

func (s stream) acknowledge(entries []entry) error {
	args := redis.Args{s.key, s.group}
	for _, e := range entries {
		args = append(args, e.id.String())
	}
	_, err := s.Do("XACK", args...)
	return err
}

// extent is what a stream holds, and has held.
type extent struct {
	first, last id // zero if it is empty
	length      int64
	added       int64 // ever; 0 before Redis 7.0
}

func (s stream) extent() (x extent, err error) {
	info, err := source.Fields(s.Do("XINFO", "STREAM", s.key))
	x.length, _ = info["length"].(int64)
	x.added, _ = info["entries-added"].(int64)
	if err != nil || x.length == 0 {
		return x, err
	}
	ends, err := parseEntries([]any{info["first-entry"], info["last-entry"]}, nil)
	x.first, x.last = ends[0].id, ends[1].id
	return x, err
}

// find returns one of the items that XINFO lists, or nil.
func (s stream) find(name string, args ...any) (map[string]any, error) {
	items, err := redis.Values(s.Do("XINFO", args...))
	for _, item := range items {
		fields, _ := source.Fields(item, nil)
		if text, _ := redis.String(fields["name"], nil); text == name {
			return fields, nil
		}
	}
	return nil, err
}

// join makes the consumer if need be, and has the group
// deliver all that comes after an ID.
func (s stream) join(consumer string, after id) error {
	if _, err := s.Do("XGROUP", "CREATECONSUMER", s.key, s.group, consumer); err != nil {
		return err
	}
	group, err := s.find(s.group, "GROUPS", s.key)
	if err != nil {
		return err
	}
	text, _ := redis.String(group["last-delivered-id"], nil)
	if delivered, err := parseID(text); err != nil || !delivered.after(after) {
		return err
	}
	if _, err = s.Do("XGROUP", "SETID", s.key, s.group, after.String()); err != nil {
		return fmt.Errorf("moving the group back to Throng's bookmark: %w", err)
	}
	return nil
}
