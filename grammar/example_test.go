package grammar_test

import (
	"fmt"

	"github.com/throngdb/throng/grammar"
)

func ExampleParse() {
	tree, _ := grammar.Parse("member & (active | vip) & !(age < 18)")
	fmt.Println(grammar.Format(tree))

	_, err := grammar.Parse("member AND country = DE")
	fmt.Println(err)
	// Output:
	// member AND (active OR vip) AND NOT age < 18
	// line 1, column 22: expected a number, quoted text or a date, found "DE"; text goes in quotes, as in 'DE'
	// member AND country = DE
	//                      ^
}
