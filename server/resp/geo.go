package resp

import (
	"math"
	"strconv"
	"strings"

	"github.com/throngdb/throng/engine/keys"
	"github.com/throngdb/throng/engine/value"
)

func point(args [][]byte) value.Point {
	p := value.Point{Lon: float(args[0], notFloat), Lat: float(args[1], notFloat)}
	if math.Abs(p.Lon) > 180 || math.Abs(p.Lat) > keys.MaxLatitude {
		spell := func(f float64) string {
			return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(f, 'f', 6, 64)), "+")
		}
		failf("ERR invalid longitude,latitude pair %s,%s", spell(p.Lon), spell(p.Lat))
	}
	return p
}

var units = map[string]float64{"m": 1, "km": 1000, "ft": 0.3048, "mi": 1609.34}

func metresIn(unit []byte) float64 {
	metres, ok := units[word(unit)]
	if !ok {
		fail("ERR unsupported unit provided. please use M, KM, FT, MI")
	}
	return metres
}

func (c *conn) replyDistance(d float64) { c.out.Text(strconv.FormatFloat(d, 'f', 4, 64)) }

func (c *conn) replyPoint(score float64) {
	p := keys.PointOf(score)
	c.out.Array(2)
	c.out.Double(p.Lon)
	c.out.Double(p.Lat)
}

func geoAdd(c *conn, args [][]byte) {
	name, args, has := args[0], args[1:], map[string]bool{}
	for ; len(args) > 0; args = args[1:] {
		option := word(args[0])
		if option != "nx" && option != "xx" && option != "ch" {
			break
		}
		has[option] = true
	}
	if len(args) == 0 || len(args)%3 != 0 || has["nx"] && has["xx"] {
		fail(badSyntax)
	}
	scores := make([]float64, len(args)/3)
	for i := range scores {
		if scores[i] = keys.ScoreOf(point(args[3*i:])); len(args[3*i+2]) > keys.MaxKeyBytes {
			failf("ERR a member may have at most %d bytes", keys.MaxKeyBytes)
		}
	}
	k, n := c.key(name, keys.Places), int64(0)
	for i, score := range scores {
		member := args[3*i+2]
		old, present := k.Score(member)
		if present && (has["nx"] || old == score) || !present && has["xx"] {
			continue
		}
		if k.Place(member, score) && (!present || has["ch"]) {
			n++
		}
	}
	c.out.Int(n)
}

func geoPos(c *conn, args [][]byte) {
	k := c.key(args[0], keys.Places)
	c.out.Array(len(args) - 1)
	for _, member := range args[1:] {
		if score, ok := k.Score(member); ok {
			c.replyPoint(score)
		} else {
			c.out.NullArray()
		}
	}
}

func geoHash(c *conn, args [][]byte) {
	k := c.key(args[0], keys.Places)
	c.out.Array(len(args) - 1)
	for _, member := range args[1:] {
		if score, ok := k.Score(member); ok {
			c.out.Text(keys.Geohash(score))
		} else {
			c.out.Null()
		}
	}
}

func geoDist(c *conn, args [][]byte) {
	unit := 1.0
	if len(args) > 4 {
		fail(badSyntax)
	} else if len(args) == 4 {
		unit = metresIn(args[3])
	}
	k := c.key(args[0], keys.Places)
	from, hasFrom := k.Score(args[1])
	if to, hasTo := k.Score(args[2]); hasFrom && hasTo {
		c.replyDistance(keys.Distance(keys.PointOf(from), keys.PointOf(to)) / unit)
	} else {
		c.out.Null()
	}
}
