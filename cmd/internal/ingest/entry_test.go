package ingest

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
)

func TestBadEntriesGetTheirReason(t *testing.T) {
	for fields, reason := range map[string]string{
		"tag a":                       `no "user"`,
		"user 1":                      `no "event"`,
		"user 1 user 2 tag a":         "twice",
		"user 1 event e amunt 3":      `"amunt" is unknown`,
		"user 1 tag a amount 3":       `"amount" needs "event"`,
		"user 1 location home lat 3":  `needs "lat" and "lon"`,
		"user 1 attribute a value b":  "",
		"user 1 tag a trace \xff":     "",
		"user \xff tag a":             "not UTF-8",
		"user 1 attribute a tag plan": `needs "value"`,
	} {
		_, err := Format{Ignore: []string{"trace"}}.parse(entry{fields: strings.Fields(fields)})
		if (err == nil) != (reason == "") || err != nil && !strings.Contains(err.Error(), reason) {
			t.Errorf("%q: got %v, want %q", fields, err, reason)
		}
	}
}

func TestTimes(t *testing.T) {
	for text, want := range map[string]string{
		"": "2026-01-01T00:00:01Z", "1767225600": "2026-01-01T00:00:00Z", "1767225602500": "2026-01-01T00:00:02Z", "2026-09-12": "2026-09-12",
	} {
		if got := timeOf(text, id{ms: 1767225601000}); got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

// An entry that could be parsed but not sent would block its stream for ever.
func FuzzAnEntryThatParsesCanBeSent(f *testing.F) {
	f.Add("user|1|event|e|time|1767225600|amount|3|tag|a|untag|b|location|l|lat|1|lon|2|attribute|p|value|x")
	f.Fuzz(func(t *testing.T, fields string) {
		parsed, err := Format{Create: true}.parse(entry{fields: strings.Split(fields, "|")})
		if err != nil {
			return
		}
		if _, err := proto.Marshal(parsed); err != nil {
			t.Fatal(err)
		}
	})
}
