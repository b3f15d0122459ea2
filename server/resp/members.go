package resp

import (
	"bytes"
	"math"
	"slices"

	"github.com/throngdb/throng/engine/keys"
)

func zRem(c *conn, args [][]byte) {
	k, n := c.key(args[0], keys.Places), int64(0)
	for _, member := range args[1:] {
		if _, ok := k.Score(member); ok {
			k.Remove(member)
			n++
		}
	}
	c.out.Int(n)
}

func zCard(c *conn, args [][]byte) { c.out.Int(int64(c.key(args[0], keys.Places).Members())) }

func zScore(c *conn, args [][]byte) {
	if score, ok := c.key(args[0], keys.Places).Score(args[1]); ok {
		c.out.Double(score)
	} else {
		c.out.Null()
	}
}

// rangeOptions are those of ZRANGE.
type rangeOptions struct {
	byScore, reversed, withScores bool
	offset, limit                 int64
}

func parseRangeOptions(args [][]byte) rangeOptions {
	o := rangeOptions{limit: -1}
	for ; len(args) > 0; args = args[1:] {
		switch option := word(args[0]); {
		case option == "withscores":
			o.withScores = true
		case option == "limit" && len(args) > 2:
			o.offset, o.limit, args = integer(args[1]), integer(args[2]), args[2:]
		case option == "rev" && !o.reversed:
			o.reversed = true
		case option == "byscore" && !o.byScore:
			o.byScore = true
		case option == "bylex" && !o.byScore:
			fail("ERR BYLEX is not supported, since the members of a geo key differ in score")
		default:
			fail(badSyntax)
		}
	}
	if o.limit != -1 && !o.byScore {
		fail("ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX")
	}
	return o
}

func zRange(c *conn, args [][]byte) {
	o := parseRangeOptions(args[3:])
	var hits []keys.Hit
	if o.byScore {
		hits = o.scored(c, args)
	} else {
		hits = o.ranked(c, args)
	}
	if o.withScores && !c.out.RESP3 {
		c.out.Array(2 * len(hits))
	} else {
		c.out.Array(len(hits))
	}
	for _, hit := range hits {
		if o.withScores && c.out.RESP3 {
			c.out.Array(2)
		}
		if c.out.Text(string(hit.Member)); o.withScores {
			c.out.Double(hit.Score)
		}
	}
}

func (o rangeOptions) ranked(c *conn, args [][]byte) (hits []keys.Hit) {
	from, to := integer(args[1]), integer(args[2])
	k := c.key(args[0], keys.Places)
	n := uint64(k.Members())
	first, end := span(from, to, int64(n))
	if first >= end || to < -int64(n) {
		return nil
	}
	if o.reversed {
		first, end = n-end, n-first
	}
	for member, score := range k.After(int(first)) {
		if hits = append(hits, keys.Hit{Member: member, Score: score}); uint64(len(hits)) == end-first {
			break
		}
	}
	if o.reversed {
		slices.Reverse(hits)
	}
	return hits
}

func (o rangeOptions) scored(c *conn, args [][]byte) (hits []keys.Hit) {
	low, high := args[1], args[2]
	if o.reversed {
		low, high = high, low
	}
	lowest, highest := bound(low, math.Inf(1)), bound(high, math.Inf(-1))
	for member, score := range c.key(args[0], keys.Places).From(lowest) {
		if score > highest || !o.reversed && o.limit >= 0 && int64(len(hits))-o.limit >= o.offset {
			break
		}
		hits = append(hits, keys.Hit{Member: member, Score: score})
	}
	if o.offset < 0 || o.offset > int64(len(hits)) {
		return nil
	}
	if o.reversed {
		slices.Reverse(hits)
	}
	if hits = hits[o.offset:]; o.limit >= 0 {
		hits = hits[:min(int64(len(hits)), o.limit)]
	}
	return hits
}

// bound reads a score, which after a parenthesis is left out of the range.
func bound(arg []byte, inward float64) float64 {
	text, open := bytes.CutPrefix(arg, []byte("("))
	var score float64
	if len(text) > 0 {
		score = float(text, "ERR min or max is not a float")
	}
	if open {
		return math.Nextafter(score, inward)
	}
	return score
}
