package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// benchWith returns a small bench with just one peer, or skips the test.
func benchWith(t *testing.T, key, name string) *bench {
	t.Helper()
	var out strings.Builder
	b := &bench{users: 200_000, rounds: 1, seed: 1, dir: t.TempDir(), out: &out}
	b.without = slices.DeleteFunc(optional(), func(other string) bool { return other == key })
	t.Cleanup(func() { check(t, b.cleanUp()) })
	if b.findPeers(t.Context()); !b.has(name) {
		if os.Getenv("CI") == "true" {
			t.Fatal(&out)
		}
		t.Skip(&out)
	}
	return b
}

func TestCRoaringReadsExport(t *testing.T) {
	b := benchWith(t, "croaring", cRoaring)
	// Each kind of container, and both ends of the range of IDs.
	mixed := uniform(b.random(), 200_000, 0.4)
	mixed.AddRange(1<<20, 1<<20+150_000)
	mixed.AddMany([]uint32{0, 5_000_000, 5_000_007, 1<<32 - 1})
	a := &audience{known: mixed}
	a.add("mixed", mixed)
	a.add("single", roaring.BitmapOf(5_000_007))
	a.add("run", roaring.Flip(roaring.New(), 1<<20, 1<<20+1000))
	dir, err := b.createDatabase(t.Context(), a, stageIntegers)
	check(t, err)

	for _, c := range append(a.tags, tag{"single & run", roaring.New()}) {
		file := filepath.Join(t.TempDir(), "exported")
		_, err := b.throng(t.Context(), "--db", dir, "export", c.name, "--format", "roaring", "-o", file)
		check(t, err)
		exported, err := os.ReadFile(file)
		check(t, err)
		want, err := c.users.ToBytes()
		check(t, err)
		p, err := b.startCRoaring(t.Context(), 1, 2)
		check(t, err)
		check(t, p.send(exported))
		check(t, p.send(want))
		slots := &audience{tags: []tag{{name: "exported"}, {name: "want"}}}
		for text, count := range map[string]uint64{"XOR count exported want": 0, "AND count exported want": c.users.GetCardinality()} {
			s, err := slots.parseSequence(text)
			check(t, err)
			got, _, err := p.runs(s)[0]()
			check(t, err)
			if got != count {
				t.Errorf("%s: %s gives %d, want %d", c.name, text, got, count)
			}
		}
	}
}

func TestClickHouseReadsParquet(t *testing.T) {
	b := benchWith(t, "clickhouse", clickHouse)
	c, err := b.freshClickHouse(t.Context())
	check(t, err)
	// exported imports a CSV file and returns the SQL for its Parquet export.
	exported := func(csv string, flags ...string) string {
		dir, file := t.TempDir(), filepath.Join(t.TempDir(), "users.parquet")
		_, err := b.throng(t.Context(), "--db", dir, "import", csv, "--id", "id")
		check(t, err)
		_, err = b.throng(t.Context(), append([]string{"--db", dir, "export", "all()", "-o", file}, flags...)...)
		check(t, err)
		return "file(" + sqlText(file) + ", Parquet)"
	}
	expect := func(sql, want string) {
		t.Helper()
		got, _, err := c.execute(sql)
		check(t, err)
		if got != want {
			t.Errorf("%s gives\n%swant\n%s", sql, got, want)
		}
	}

	few := filepath.Join(t.TempDir(), "few.csv")
	check(t, os.WriteFile(few, []byte(`id,name,seats,spend,huge,joined,seen
7,"Zoë, 会员",-3,2.51,999999999999999999,1969-12-31,2026-03-14 21:05:30
4294967295,,,,,,
ann@example.com,01234,9007199254740993,-0.07,-0.125,2026-02-28,2026-03-15 00:00:00
`), 0o600))
	expect("SELECT * FROM "+exported(few), "7\n4294967295\nann@example.com\n")
	expect("SELECT * REPLACE (toDateTime(seen, 'UTC') AS seen) FROM "+exported(few, "--columns", "name,seats,spend,huge,joined,seen"),
		"7\tZoë, 会员\t-3\t2.51\t999999999999999999\t1969-12-31\t2026-03-14 21:05:30\n"+
			"4294967295"+strings.Repeat("\t\\N", 6)+"\n"+
			"ann@example.com\t01234\t9007199254740993\t-0.07\t-0.125\t2026-02-28\t2026-03-15 00:00:00\n")

	// Enough rows for many pages.
	many, err := b.writeCSV("id,email,x", b.users, b.appendProfile)
	check(t, err)
	const digest = "SELECT count(), sum(cityHash64(id, email, toString(x))) FROM "
	want, _, err := c.execute(digest + "file(" + sqlText(many) + ", CSVWithNames, 'id String, email String, x UInt32')")
	check(t, err)
	expect(digest+exported(many, "--columns", "email,x"), want)
}
