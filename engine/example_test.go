package engine_test

import (
	"context"
	"fmt"
	"os"

	"github.com/throngdb/throng/engine"
)

func Example() {
	check := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	dir, err := os.MkdirTemp("", "throng")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()

	db, err := engine.Open(dir, engine.Options{Create: true})
	check(err)
	defer func() { check(db.Close()) }()

	ctx := context.Background()
	_, err = db.Write(ctx,
		engine.Add{Tag: "member", IDs: []string{"1", "2", "3", "a7"}, Create: true},
		engine.Add{Tag: "unsubscribed", IDs: []string{"2"}, Create: true},
	)
	check(err)

	const reachable = "member AND NOT unsubscribed"
	count, err := db.Count(ctx, reachable)
	check(err)
	page, err := db.Page(ctx, engine.Query{Expression: reachable}, 100, "")
	check(err)
	fmt.Println(count, page.IDs)
	// Output: 3 [1 3 a7]
}
