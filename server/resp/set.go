package resp

import (
	"bytes"

	"github.com/throngdb/throng/engine/keys"
	"github.com/throngdb/throng/server/auth"
)

// condition says whether a command may overwrite keys.
type condition bool

const (
	always   condition = false
	ifAllNew condition = true
)

// setOptions are those of SET and of GETEX.
type setOptions struct {
	// presence is nx or xx, and comparison ifeq or ifne, with match. Redis takes
	// both if the comparison comes first.
	presence, comparison string
	match                []byte
	get                  bool
	// lifetime is keepttl, persist, or one of timeOptions with its time.
	lifetime string
	time     []byte
}

var timeOptions = map[string]timeForm{"ex": inSeconds, "px": inMilliseconds, "exat": atSecond, "pxat": atMillisecond}

func parseSetOptions(args [][]byte, isSet bool) (o setOptions) {
	choose := func(choice *string, option string, operand *[]byte) {
		if *choice != "" && *choice != option || operand != nil && len(args) == 1 {
			fail(badSyntax)
		}
		if *choice = option; operand != nil {
			*operand, args = args[1], args[1:]
		}
	}
	for ; len(args) > 0; args = args[1:] {
		switch option := word(args[0]); {
		case timeOptions[option] != timeForm{}:
			choose(&o.lifetime, option, &o.time)
		case option == "keepttl" && isSet, option == "persist" && !isSet:
			choose(&o.lifetime, option, nil)
		case isSet && (option == "nx" || option == "xx"):
			choose(&o.presence, option, nil)
		case isSet && (option == "ifeq" || option == "ifne") && o.presence == "":
			choose(&o.comparison, option, &o.match)
		case isSet && option == "get":
			o.get = true
		default:
			fail(badSyntax)
		}
	}
	return o
}

// expiry returns the time that the options give, or 0.
func (o setOptions) expiry(c *conn, command string) int64 {
	if form, ok := timeOptions[o.lifetime]; ok {
		return form.positive(c, o.time, command)
	}
	return 0
}

func (o setOptions) allow(c *conn, name []byte) bool {
	if o.presence != "" && c.tx.Key(name).Exists() != (o.presence == "xx") {
		return false
	}
	if o.comparison == "" {
		return true
	}
	k := c.bytesKey(name)
	same := k.Exists() && k.Len() == uint64(len(o.match)) && bytes.Equal(k.AppendBytes(nil, 0, k.Len()), o.match)
	return same == (o.comparison == "ifeq")
}

func set(c *conn, args [][]byte) {
	o := parseSetOptions(args[2:], true)
	if (o.get || o.match != nil) && !c.principal.Has(auth.Read) {
		fail("NOPERM GET, IFEQ and IFNE tell what a key holds, which needs the right to read")
	}
	k, expiry := c.tx.Key(args[0]), o.expiry(c, "set")
	if o.get {
		c.replyValue(args[0])
	}
	allowed := o.allow(c, args[0])
	if o.lifetime == "keepttl" {
		expiry = k.Expiry()
	}
	switch {
	case !allowed:
	case o.time != nil && expiry <= c.tx.Now():
		k.Delete()
	default:
		k.Set(args[1], expiry, keys.Bitwise)
	}
	if !o.get && allowed {
		c.out.OK()
	} else if !o.get {
		c.out.Null()
	}
}

func getEx(c *conn, args [][]byte) {
	o := parseSetOptions(args[1:], false)
	switch k := c.replyValue(args[0]); {
	case !k.Exists():
	case o.time != nil:
		c.expireAt(k, o.expiry(c, "getex"))
	case o.lifetime == "persist" && k.Expiry() != 0:
		k.Expire(0)
	}
}

func setEx(name string, form timeForm) func(*conn, [][]byte) {
	return func(c *conn, args [][]byte) {
		expiry := form.positive(c, args[1], name)
		c.tx.Key(args[0]).Set(args[2], expiry, keys.Bitwise)
		c.out.OK()
	}
}

func setMany(name string, when condition) func(*conn, [][]byte) {
	return func(c *conn, args [][]byte) {
		if len(args)%2 == 1 {
			fail("ERR " + wrongArity(name))
		}
		for i := 0; i < len(args) && when == ifAllNew; i += 2 {
			if c.tx.Key(args[i]).Exists() {
				c.out.Int(0)
				return
			}
		}
		for i := 0; i < len(args); i += 2 {
			c.tx.Key(args[i]).Set(args[i+1], 0, keys.Bitwise)
		}
		when.replyDone(c)
	}
}

func (when condition) replyDone(c *conn) {
	if when == ifAllNew {
		c.out.Int(1)
	} else {
		c.out.OK()
	}
}
