package main

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/throngdb/throng/engine"
)

const realSource = "https://github.com/RoaringBitmap/real-roaring-datasets"

func realSuite(ctx context.Context, b *bench) error {
	b.printf("\n## Real data sets\n\n")
	if b.realDir == "" {
		b.printf("Skipped: give -real a directory of zip files from %s.\n", realSource)
		return nil
	}
	paths, err := filepath.Glob(filepath.Join(b.realDir, "*.zip"))
	if err != nil || len(paths) == 0 {
		return fmt.Errorf("there are no zip files in %s (a relative path starts at the bench directory); get them from %s", b.realDir, realSource)
	}
	var r race
	for _, path := range paths {
		if err := b.enterRealSet(ctx, &r, path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if err := r.measure(ctx, b.rounds); err != nil {
		return err
	}
	b.printf("Microseconds to count all successive pairs of sets, one after another, or the union of all sets.\n")
	b.printf("Prepared segments are planned beforehand, as the peers hold pointers to their bitmaps; plain Throng starts from text.\n")
	b.printf("The data is by Chambi, Lemire, Kaser and Godin: %s.\n", realSource)
	b.printRace(&r, time.Microsecond,
		ratio{"Go roaring / prepared", []string{goRoaring}, prepared},
		ratio{"CRoaring / prepared", []string{cRoaring}, prepared},
		ratio{"Go roaring / Throng", []string{goRoaring}, inProcess})
	return nil
}

func (b *bench) enterRealSet(ctx context.Context, r *race, path string) error {
	a, err := readRealSet(path)
	if err != nil {
		return err
	}
	dir, err := b.createDatabase(ctx, a, stageIntegers)
	if err != nil {
		return err
	}
	forSegments, segmentsErr := b.openCopy(dir)
	forText, textErr := b.openCopy(dir)
	if err := errors.Join(segmentsErr, textErr); err != nil {
		return err
	}

	title, names := strings.TrimSuffix(filepath.Base(path), ".zip")+" ", numbered("s", 0, len(a.tags)-1)
	var queries []query
	enter := func(name string, expressions, steps []string) error {
		queries = append(queries, query{name: title + name, sequences: []string{strings.Join(steps, ";")}})
		return enterPass(ctx, r, title+name, forSegments, forText, expressions)
	}
	for op, word := range []string{and: "AND", or: "OR", xor: "XOR", diff: "AND NOT"} {
		var expressions, steps []string
		for i, next := range names[1:] {
			expressions = append(expressions, names[i]+" "+word+" "+next)
			steps = append(steps, operatorNames[op]+" count "+names[i]+" "+next)
		}
		if err := enter(word, expressions, steps); err != nil {
			return err
		}
	}
	if err := enter("union", []string{strings.Join(names, " OR ")}, []string{"OR count " + strings.Join(names, " ")}); err != nil {
		return err
	}
	if _, err := b.enterPeers(ctx, r, a, queries, 1, goRoaring, cRoaring); err != nil {
		return err
	}
	// A pair takes less time than waking a second core, but the union may not.
	_, err = b.enterPeers(ctx, r, a, queries[len(queries)-1:], cores(), goRoaring, cRoaring)
	return err
}

// enterPass enters Throng for counting the expressions one after another.
func enterPass(ctx context.Context, r *race, name string, forSegments, forText *engine.DB, expressions []string) error {
	segments := make([]*engine.Segment, len(expressions))
	for i, expression := range expressions {
		var err error
		if segments[i], err = forSegments.Current().Segment(engine.Query{Expression: expression}); err != nil {
			return err
		}
	}
	pass := func(count func(i int) (uint64, error)) run {
		return timed(func() (answer uint64, err error) {
			for i := range expressions {
				n, err := count(i)
				if err != nil {
					return 0, err
				}
				answer = fold(answer, n)
			}
			return answer, nil
		})
	}
	r.enter(name, prepared, pass(func(i int) (uint64, error) { return segments[i].Count(ctx) }))
	r.enter(name, inProcess, pass(func(i int) (uint64, error) { return forText.Count(ctx, expressions[i]) }))
	return nil
}

// readRealSet reads a zip whose files each list a set as integers with commas.
func readRealSet(path string) (*audience, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = archive.Close() }()
	files, err := fs.Glob(archive, "*.txt")
	if err != nil || len(files) < 2 {
		return nil, errors.New("it holds fewer than two .txt files")
	}
	// The names differ only in a number, so shorter first is numeric order.
	slices.SortStableFunc(files, func(x, y string) int { return len(x) - len(y) })
	a := newAudience(0)
	for i, file := range files {
		text, err := fs.ReadFile(archive, file)
		if err != nil {
			return nil, err
		}
		users := roaring.New()
		for field := range strings.SplitSeq(strings.TrimSpace(string(text)), ",") {
			id, err := strconv.ParseUint(field, 10, 32)
			if err != nil {
				return nil, fmt.Errorf("%q: %w", file, err)
			}
			users.Add(uint32(id))
		}
		a.add(fmt.Sprint("s", i), users)
		a.known.Or(users)
	}
	return a, nil
}
