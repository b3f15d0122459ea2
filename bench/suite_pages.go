package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

const (
	pagedExpression = "d1 & d2"
	pageSize        = 1000
)

// A pager returns the page that a token names, and the next page's token.
type pager func(token string) (ids []string, next string, err error)

func pagesSuite(ctx context.Context, b *bench) error {
	a, random := newAudience(b.users), b.random()
	d1, d2 := uniform(random, b.users, 0.5), uniform(random, b.users, 0.3)
	a.add("d1", d1)
	a.add("d2", d2)
	matches := roaring.And(d1, d2)
	dir, err := b.createDatabase(ctx, a, stageIntegers)
	if err != nil {
		return err
	}
	db, err := b.openCopy(dir)
	if err != nil {
		return err
	}

	var r race
	err = enterPages(&r, inProcess, matches, func(token string) ([]string, string, error) {
		page, err := db.Page(ctx, engine.Query{Expression: pagedExpression}, pageSize, token)
		return page.IDs, page.NextToken, err
	})
	if err != nil {
		return err
	}
	if b.withGRPC() {
		client, err := b.serveCopy(ctx, dir)
		if err != nil {
			return err
		}
		err = enterPages(&r, overGRPC, matches, func(token string) ([]string, string, error) {
			page, err := client.ListIds(ctx, &throngv1.ListIdsRequest{Expression: pagedExpression, PageSize: pageSize, PageToken: token})
			return page.GetIds(), page.GetNextPageToken(), err
		})
		if err != nil {
			return err
		}
	}
	if err := r.measure(ctx, b.rounds); err != nil {
		return err
	}
	b.printf("\n## Pages\n\nMicroseconds per page of %d IDs, among the %d matches of `%s`.\n", pageSize, matches.GetCardinality(), pagedExpression)
	b.printRace(&r, time.Microsecond)
	return nil
}

// enterPages walks the whole listing, checking it against the matches, and
// enters the first, the middle and the last full page.
func enterPages(r *race, contender string, matches *roaring.Bitmap, page pager) error {
	var tokens []string
	rest, want := matches.ManyIterator(), make([]uint32, pageSize)
	for token := ""; token != "" || tokens == nil; {
		ids, next, err := page(token)
		if err != nil {
			return err
		}
		if !slices.Equal(ids, engine.IDs{Integers: want[:rest.NextMany(want)]}.Strings()) {
			return fmt.Errorf("page %d from %s differs from Go roaring's", len(tokens)+1, contender)
		}
		tokens, token = append(tokens, token), next
	}
	if rest.NextMany(want) > 0 {
		return fmt.Errorf("the pages from %s end early, after %d", contender, len(tokens))
	}
	last := int(matches.GetCardinality()/pageSize) - 1
	for i, place := range []string{"start", "middle", "end"} {
		token := tokens[i*last/2]
		r.enter(place, contender, func() (answer uint64, elapsed time.Duration, err error) {
			start := time.Now()
			ids, _, err := page(token)
			elapsed = time.Since(start)
			for _, text := range ids {
				id, _ := engine.IntegerID(text)
				answer = fold(answer, uint64(id))
			}
			return answer, elapsed, err
		})
	}
	return nil
}
