package resp

import (
	"slices"
	"time"

	"github.com/throngdb/throng/engine/keys"
	"github.com/throngdb/throng/server/auth"
	"github.com/throngdb/throng/server/resp/frame"
)

// defaultUser is the name that clients give when they have only a secret.
const defaultUser = "default"

// become signs the connection in, or with nil out.
func (c *conn) become(p *auth.Principal) {
	if c.principal = p; p == nil {
		c.in.Limits = frame.Stranger
		c.readUntil(time.Now().Add(signInTime))
	} else {
		c.in.Limits, c.rules = frame.Member, rulesOf(&p.Account)
		c.readUntil(time.Time{})
	}
	c.label(func(l *labels) { l.user = c.user() })
}

// signOut leaves the connection with what a caller without a secret may do.
func (c *conn) signOut() {
	p, _ := c.server.options.Accounts.Anonymous(c.local) // nil if that is nothing
	c.become(p)
}

// refresh takes on any change to the account.
func (c *conn) refresh() {
	if c.principal != nil {
		if p, _ := c.server.options.Accounts.Refresh(c.principal); p != c.principal {
			c.become(p)
		}
	}
}

func (c *conn) user() string {
	if c.principal == nil || !c.server.options.Accounts.IsSetUp() {
		return defaultUser
	}
	return c.principal.Name
}

func (c *conn) mayUse(key []byte) bool {
	return (c.rules.allKeys || slices.ContainsFunc(c.rules.keys, func(pattern string) bool { return keys.Match(pattern, key) })) &&
		(!c.principal.Scope.HidesNames() || c.principal.Scope.Allows(string(key)))
}

func (c *conn) authenticate(user, secret string) {
	accounts := c.server.options.Accounts
	if user == defaultUser && !accounts.IsSetUp() && c.principal != nil {
		return // as with Redis's default user, any password will do
	}
	p, err := accounts.ByPassword(user, secret)
	if err != nil && user == defaultUser {
		p, err = accounts.ByToken(secret)
	}
	if err != nil {
		fail("WRONGPASS invalid username-password pair or user is disabled.")
	}
	c.become(p)
}

func signIn(c *conn, args [][]byte) {
	switch {
	case len(args) > 2:
		fail(badSyntax)
	case len(args) == 2:
		c.authenticate(string(args[0]), string(args[1]))
	case !c.server.options.Accounts.IsSetUp():
		fail("ERR AUTH <password> called without any password configured for the default user. Are you sure your configuration is correct?")
	default:
		c.authenticate(defaultUser, string(args[0]))
	}
	c.out.OK()
}

func hello(c *conn, args [][]byte) {
	resp3 := c.out.RESP3
	if len(args) > 0 {
		version, ok := frame.Int(args[0])
		if !ok {
			fail("ERR Protocol version is not an integer or out of range")
		} else if version != 2 && version != 3 {
			fail("NOPROTO unsupported protocol version")
		}
		resp3, args = version == 3, args[1:]
	}
	var credentials [][]byte
	name := c.label(nil).name
	for len(args) > 0 {
		switch option := word(args[0]); {
		case option == "auth" && len(args) > 2:
			credentials, args = args[1:3], args[3:]
		case option == "setname" && len(args) > 1:
			name, args = plain(args[1], "Client names"), args[2:]
		default:
			failf("ERR Syntax error in HELLO option '%.128s'", args[0])
		}
	}
	if credentials != nil {
		c.authenticate(string(credentials[0]), string(credentials[1]))
	}
	if c.principal == nil {
		fail("NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select the RESP protocol version at the same time")
	}
	c.label(func(l *labels) { l.name = name })
	c.out.RESP3 = resp3
	c.greet()
}

func (c *conn) greet() {
	c.out.Map(7)
	for _, text := range [...]string{"server", "redis", "version", redisVersion, "proto"} {
		c.out.Text(text)
	}
	if c.out.RESP3 {
		c.out.Int(3)
	} else {
		c.out.Int(2)
	}
	c.out.Text("id")
	c.out.Int(c.id)
	for _, text := range [...]string{"mode", "standalone", "role", "master", "modules"} {
		c.out.Text(text)
	}
	c.out.Array(0)
}
