package main

import (
	"context"
	"fmt"
	"strconv"

	bitset "github.com/kelindar/bitmap"

	"github.com/throngdb/throng/engine"
)

const importedTags = 100

// enterImport enters the import of random pairs, a fifth as many as the users.
// The digest adds up every tag's IDs, each times a weight for the tag.
func enterImport(ctx context.Context, b *bench, r *jobRace, users int, versus bool) (rows int, err error) {
	rows = users / 5
	user, tag, names := b.draw("user"), b.draw("tag"), numbered("tag", 1, importedTags)
	var seen bitset.Bitmap
	file, err := b.writeCSV("id,tag", rows, func(line []byte, row int) []byte {
		id := user.at(row) % uint64(users)
		seen.Set(uint32(id))
		return append(append(strconv.AppendUint(line, id, 10), ','), names[tag.at(row)%importedTags]...)
	})
	if err != nil {
		return 0, err
	}
	query, distinct := fmt.Sprintf("Import %d pairs into %d tags", rows, importedTags), uint64(seen.Count())

	b.enterJob(r, query, inProcess, func() (digest uint64, c cost, err error) {
		dir, err := b.tempDir()
		if err != nil {
			return 0, c, err
		}
		if c, err = b.throng(ctx, "--db", dir, "import", file, "--id", "id", "--tag-column", "tag"); err != nil {
			return 0, c, err
		}
		db, err := b.open(dir)
		if err != nil {
			return 0, c, err
		}
		if known := db.Current().KnownUsers(); known != distinct {
			return 0, c, fmt.Errorf("it knows %d users, and the file has %d", known, distinct)
		}
		digest, err = digestTags(ctx, db, names)
		return digest, c, err
	})
	if !versus {
		return rows, nil
	}
	for _, way := range []struct{ tagType, bitmap string }{
		{"String", "groupBitmapState(id)"},
		{"String", "bitmapBuild(groupArray(id))"},
		{"LowCardinality(String)", "bitmapBuild(arraySort(groupArray(id)))"},
	} {
		insert := fmt.Sprintf("INSERT INTO tags SELECT tag, %s FROM file(%s, CSVWithNames, 'id UInt32, tag %s') GROUP BY tag", way.bitmap, sqlText(file), way.tagType)
		for _, timing := range clickHouseTimings {
			b.enterJob(r, query, timing.contender, func() (uint64, cost, error) { return importToClickHouse(ctx, b, insert, timing.whole) })
		}
	}
	return rows, nil
}

func importToClickHouse(ctx context.Context, b *bench, insert string, whole bool) (digest uint64, c cost, err error) {
	dir, err := b.tempDir()
	if err != nil {
		return 0, c, err
	}
	const create = "CREATE TABLE tags (tag String, users AggregateFunction(groupBitmap, UInt32)) ENGINE = MergeTree ORDER BY tag"
	if c, err = b.clickHouseCommand(ctx, dir, whole, create, insert); err != nil {
		return 0, c, err
	}
	session, err := b.startClickHouse(ctx, dir)
	if err != nil {
		return 0, c, err
	}
	digest, _, err = session.number(fmt.Sprintf(
		"SELECT sum(arraySum(bitmapToArray(users)) * %v) FROM (SELECT users, toUInt64(substring(tag, 4)) AS number FROM tags)", draw(0)))
	return digest, c, err
}

func digestTags(ctx context.Context, db *engine.DB, names []string) (digest uint64, err error) {
	segments, err := db.Current().Segments(ctx, names, "")
	if err != nil {
		return 0, err
	}
	for i, segment := range segments {
		weight := draw(0).at(i + 1)
		err := segment.Each(ctx, func(ids engine.IDs) error {
			for _, id := range ids.Integers {
				digest += uint64(id) * weight
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
	}
	return digest, nil
}
