package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/throngdb/throng/engine"
)

// enterExport enters the export of d1 & d2, which is 15% of the users.
func enterExport(ctx context.Context, b *bench, r *jobRace, users int, versus bool) (rows int, err error) {
	d1, d2 := b.draw("d1"), b.draw("d2")
	a := newAudience(users)
	a.add("d1", d1.percent(users, 50))
	a.add("d2", d2.percent(users, 30))
	dir, err := b.createDatabase(ctx, a, stageIntegers)
	if err != nil {
		return 0, err
	}
	want, size := uint64(0), len("id\n")
	for id := range roaring.Values(roaring.And(a.tags[0].users, a.tags[1].users)) {
		want += draw(0).at(int(id))
		rows, size = rows+1, size+len(strconv.Itoa(int(id)))+1
	}
	enter := func(contender string, export func(file string) (cost, error)) {
		b.enterJob(r, fmt.Sprintf("Export %d IDs to CSV", rows), contender, func() (digest uint64, c cost, err error) {
			out, err := b.tempDir()
			if err != nil {
				return 0, c, err
			}
			file := filepath.Join(out, "ids.csv")
			if c, err = export(file); err != nil {
				return 0, c, err
			}
			if digest, err = digestIDs(file); err == nil && digest != want {
				err = fmt.Errorf("%s has other IDs than Go roaring finds", file)
			}
			return digest, c, err
		})
	}

	enter(inProcess, func(file string) (cost, error) { return b.throng(ctx, "--db", dir, "export", "d1 & d2", "-o", file) })
	b.enterJob(r, r.queries[0], floor, func() (uint64, cost, error) {
		elapsed, err := b.writeAndSync(size)
		return want, cost{elapsed: elapsed}, err
	})
	if !versus {
		return rows, nil
	}
	stored, err := b.tempDir()
	if err != nil {
		return 0, err
	}
	// With a row for each range of IDs, ClickHouse streams and can use all cores.
	_, err = b.clickHouseCommand(ctx, stored, false, fmt.Sprintf(`CREATE TABLE tags ENGINE = MergeTree ORDER BY part SETTINGS index_granularity = 1 AS
		SELECT intDiv(number, 1048576) AS part, groupBitmapStateIf(toUInt32(number), %v %% 100 < 50) AS d1,
		groupBitmapStateIf(toUInt32(number), %v %% 100 < 30) AS d2 FROM numbers(%d) GROUP BY part`, d1, d2, users))
	for _, settings := range []string{"max_block_size = 1", "max_block_size = 1, output_format_parallel_formatting = 0", "max_block_size = 65536"} {
		for _, timing := range clickHouseTimings {
			enter(timing.contender, func(file string) (cost, error) {
				return b.clickHouseCommand(ctx, stored, timing.whole, fmt.Sprintf(`SELECT arrayJoin(bitmapToArray(bitmapAnd(d1, d2))) AS id FROM tags
					INTO OUTFILE %s FORMAT CSVWithNames SETTINGS %s`, sqlText(file), settings))
			})
		}
	}
	return rows, err
}

// writeAndSync times a plain program that stores that many bytes as safely as an export does.
func (b *bench) writeAndSync(size int) (time.Duration, error) {
	dir, err := b.tempDir()
	if err != nil {
		return 0, err
	}
	piece, start := bytes.Repeat([]byte("12345678\n"), 1<<17), time.Now()
	file, err := os.Create(filepath.Join(dir, "floor"))
	if err != nil {
		return 0, err
	}
	for ; size > 0 && err == nil; size -= len(piece) {
		_, err = file.Write(piece[:min(size, len(piece))])
	}
	err = errors.Join(err, file.Sync(), file.Close())
	return time.Since(start), err
}

// digestIDs adds up the hashes of the IDs below a header, in whatever order.
func digestIDs(path string) (digest uint64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, 1<<20), 0)
	for lines.Scan(); lines.Scan(); {
		id, ok := engine.IntegerID(lines.Bytes())
		if !ok {
			return 0, fmt.Errorf("%s has the line %q", path, lines.Text())
		}
		digest += draw(0).at(int(id))
	}
	return digest, lines.Err()
}
