package resp_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generator makes random commands from templates. In one, a word in lower case
// stands for a kind of argument, a|b for a choice, and a part after a ? may be
// left out. Commas join words that go together.
type generator struct{ *rand.Rand }

var templates = map[string][]string{
	"bits": {
		"SETBIT key offset 0|1|1", "SETBIT key offset 0|1|1", "SETBIT key offset 0|1|1", "GETBIT key offset",
		"BITCOUNT key ?index,index ?BYTE|BIT", "BITPOS key 0|1 ?index ?index ?byte|BIT",
		"BITOP AND|OR|XOR|ONE|DIFF|DIFF1|ANDOR key key ?key ?key ?key", "BITOP NOT key key",
		"BITFIELD key ?OVERFLOW,WRAP|SAT|FAIL SET|INCRBY,type,place,number ?GET,type,place ?SET|INCRBY,type,place,number",
		"BITFIELD_RO key GET,type,place ?GET,type,place", "GET key", "STRLEN key", "SET key value", "RENAME key key", "DEL key",
		"SETRANGE key start value", "GETRANGE key index index",
	},
	"strings": {
		"SET key value ?NX|XX|IFEQ,value|IFNE,value ?GET ?KEEPTTL|EXAT,second|PXAT,millisecond", "SET key number",
		"SET key value NX|IFEQ,value|IFNE,value NX|XX|IFNE,value ?GET ?IFNE,value",
		"GET key", "MGET key ?key ?key", "MSET|MSETNX key value ?key,value", "SETNX|GETSET|APPEND key value", "GETDEL|STRLEN key",
		"GETEX key ?PERSIST|EXAT,second|PXAT,millisecond", "GETRANGE|SUBSTR key index index", "SETRANGE key start value",
		"INCR|DECR key", "INCRBY|DECRBY key number", "INCRBYFLOAT key decimal",
		"DEL|UNLINK|EXISTS|TOUCH key ?key", "TYPE|PERSIST|EXPIRETIME|PEXPIRETIME key", "RENAME|RENAMENX key key",
		"EXPIREAT key second ?NX|XX|GT|LT ?GT", "PEXPIREAT key millisecond ?NX|XX|GT|LT", "EXPIRE|PEXPIRE key 0|-5",
		"KEYS pattern", "DBSIZE", "GEOADD key lon lat member", "PING ?value", "ECHO value", "SELECT 0",
	},
	"transactions": {
		"MULTI", "MULTI", "EXEC", "EXEC", "DISCARD", "WATCH key ?key", "UNWATCH", "SET key value", "SETBIT key offset 1", "GET key",
		"INCR key", "DEL key", "DBSIZE", "BITOP OR key key key", "BITCOUNT key", "RENAME key key", "FLUSHALL|FLUSHDB|PING ?SYNC",
	},
	"sketches": {
		"PFADD key ?member ?value", "PFADD key crowd", "PFADD key crowd", "PFCOUNT key ?key ?key", "PFCOUNT key", "PFMERGE key ?key ?key",
		"DEL key", "TYPE key", "RENAME key key", "SETNX key member",
	},
	"places": {
		"GEOADD key ?NX|XX ?CH lon lat member ?lon,lat,member ?lon,lat,member", "GEOADD key lon lat member lon lat member lon lat member",
		"GEOPOS|GEOHASH key ?member ?member", "GEODIST key member member ?unit", "ZREM key member ?member", "ZCARD|TYPE key", "ZSCORE key member",
		"ZRANGE key index index ?REV ?WITHSCORES", "ZRANGE key score score BYSCORE ?REV ?LIMIT,index,index ?WITHSCORES",
		"GEOSEARCH key FROMMEMBER,member|FROMLONLAT,lon,lat BYRADIUS,size,unit|BYBOX,size,size,unit ASC|DESC ?COUNT,1|2|5 ?WITHDIST ?WITHHASH ?WITHCOORD",
		"GEOSEARCHSTORE key key FROMLONLAT,lon,lat BYRADIUS,size,unit|BYBOX,size,size,unit ?COUNT,3",
		"GEORADIUS|GEORADIUS_RO key lon lat size unit ASC ?WITHDIST ?COUNT,4 ?STORE,key",
		"GEORADIUSBYMEMBER|GEORADIUSBYMEMBER_RO key member size unit DESC ?WITHCOORD", "RENAME key key", "SETNX key member",
	},
}

var wrongArguments = []string{"", "x", "-1", "0", "1.5", "+1", "01", "nx", "BIT", "4294967296", "99999999999999999999", "-9223372036854775808"}

func pick[T any](g generator, among ...T) T { return among[g.IntN(len(among))] }

// command returns a command of a family. One in eight is spoiled.
func (g generator) command(family string) (args []string) {
	for part := range strings.FieldsSeq(pick(g, templates[family]...)) {
		if part, optional := strings.CutPrefix(part, "?"); !optional || g.IntN(2) == 0 {
			args = append(args, g.part(part)...)
		}
	}
	switch at := 1 + g.IntN(len(args)); g.IntN(24) {
	case 0:
		return slices.Insert(args, at, pick(g, wrongArguments...))
	case 1:
		return args[:at]
	case 2:
		if at < len(args) {
			args[at] = pick(g, wrongArguments...)
		}
	}
	return args
}

// part expands a choice among groups if each starts in upper case and has
// operands of its own, and otherwise a group of choices.
func (g generator) part(part string) (args []string) {
	if strings.Contains(part, "value|") || strings.Contains(part, "second|") || strings.Contains(part, "member|") || strings.Contains(part, "unit|") {
		part = pick(g, strings.Split(part, "|")...)
	}
	for choices := range strings.SplitSeq(part, ",") {
		if kind := pick(g, strings.Split(choices, "|")...); kind != "crowd" {
			args = append(args, g.argument(kind))
			continue
		}
		for range pick(g, 3, 300, 2000) {
			args = append(args, fmt.Sprint(g.IntN(100_000)))
		}
	}
	return args
}

func (g generator) argument(kind string) string {
	// Values lie on both sides of the longest inline string, and of a block.
	bytes := pick(g, 3, 3, 3, 40, 1030, 8200, 17000)
	switch kind {
	case "key":
		return pick(g, "a", "b", "c\x00\xff", "tag:a", "tag:b", "tag:c")
	case "offset":
		return fmt.Sprint(g.IntN(8 * bytes))
	case "start":
		return fmt.Sprint(g.IntN(bytes))
	case "index":
		return fmt.Sprint(g.IntN(4*bytes) - 2*bytes)
	case "place":
		return pick(g, "", "#") + fmt.Sprint(g.IntN(bytes))
	case "type":
		return pick(g, "i", "u") + fmt.Sprint(pick(g, 1, 8, 63, 64, 1+g.IntN(64)))
	case "number":
		return fmt.Sprint(int64(g.Uint64()) >> pick(g, 0, 1, 55, 60, g.IntN(64)))
	case "decimal":
		return pick(g, "0.1", "-2.75", "1e3", "5.0e-2", "inf", "12345678.9")
	case "value":
		data, fill := make([]byte, g.IntN(bytes)), pick[byte](g, 0, 0xff, '7')
		for i := range data {
			if data[i] = fill; g.IntN(50) == 0 {
				data[i] = byte(g.Uint32())
			}
		}
		return string(data)
	case "second":
		return fmt.Sprint(pick[int64](g, 1000, 5e9, 5e9, 6e9))
	case "millisecond":
		return fmt.Sprint(pick[int64](g, 1000, 5e12, 5e12+499, 5e12+500))
	case "pattern":
		return pick(g, "*", "tag:*", "?", "*[ab]", "*[^a-b]", `\a`, "*a*a", "[a", "c??")
	}
	return g.place(kind)
}

func (g generator) place(kind string) string {
	switch kind {
	case "member":
		return fmt.Sprint("m", g.IntN(12))
	case "lon":
		return fmt.Sprintf("%.6f", pick(g, 13, 13, 179, -180, -0.5)+g.Float64())
	case "lat":
		return fmt.Sprintf("%.6f", pick(g, 52, 52, -0.5)+g.Float64())
	case "size":
		return fmt.Sprint(pick(g, 0, 30, 100, 500, 90_000))
	case "unit":
		return pick(g, "km", "KM", "mi", "m", "ft")
	case "score":
		return pick(g, "-inf", "+inf", "(0", "3.5e15", "(3.7e15", "2e15")
	}
	return kind
}
