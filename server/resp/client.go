package resp

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"time"
)

func ping(c *conn, args [][]byte) {
	switch len(args) {
	case 0:
		c.out.Status("PONG")
	case 1:
		echo(c, args)
	default:
		fail("ERR " + wrongArity("ping"))
	}
}

func echo(c *conn, args [][]byte) { c.out.Text(string(args[0])) }

func quit(c *conn, _ [][]byte) {
	c.closing = true
	c.out.OK()
}

func reset(c *conn, _ [][]byte) {
	c.endTransaction()
	c.stopMonitoring()
	c.signOut()
	c.label(func(l *labels) { l.name = "" })
	c.out.RESP3 = false
	c.out.Status("RESET")
}

func selectDB(c *conn, args [][]byte) {
	if n := integer(args[0]); n != int64(int32(n)) {
		fail("ERR value is out of range, value must between -2147483648 and 2147483647")
	} else if n != 0 {
		fail("ERR DB index is out of range")
	}
	c.out.OK()
}

func clock(c *conn, _ [][]byte) {
	now := time.Now()
	c.out.Texts(strconv.FormatInt(now.Unix(), 10), strconv.Itoa(now.Nanosecond()/1000))
}

func functionFlush(c *conn, args [][]byte) {
	if !isFlushMode(args[1:]) {
		fail("ERR FUNCTION FLUSH only supports SYNC|ASYNC option")
	}
	c.out.OK() // there are none
}

// plain returns a label, which must be fit for a list that spaces divide.
func plain(arg []byte, what string) string {
	if bytes.ContainsFunc(arg, func(r rune) bool { return r <= ' ' || r > '~' }) {
		failf("ERR %s cannot contain spaces, newlines or special characters.", what)
	}
	if len(arg) > 1024 {
		failf("ERR %s cannot be longer than 1024 bytes.", what)
	}
	return string(arg)
}

func clientID(c *conn, _ [][]byte) { c.out.Int(c.id) }

func clientGetName(c *conn, _ [][]byte) {
	if name := c.label(nil).name; name != "" {
		c.out.Text(name)
	} else {
		c.out.Null()
	}
}

func clientSetName(c *conn, args [][]byte) {
	c.label(func(l *labels) { l.name = plain(args[1], "Client names") })
	c.out.OK()
}

func clientSetInfo(c *conn, args [][]byte) {
	switch what := string(args[1]); word(args[1]) {
	case "lib-name":
		c.label(func(l *labels) { l.library = plain(args[2], what) })
	case "lib-ver":
		c.label(func(l *labels) { l.libraryVersion = plain(args[2], what) })
	default:
		failf("ERR Unrecognized option '%.128s'", what)
	}
	c.out.OK()
}

func (c *conn) describe() string {
	l := c.label(nil)
	return fmt.Sprintf("id=%d addr=%s laddr=%s name=%s age=%d flags=N db=0 user=%s lib-name=%s lib-ver=%s\n",
		c.id, c.remote, c.local, l.name, time.Since(c.opened)/time.Second, l.user, l.library, l.libraryVersion)
}

func clientInfo(c *conn, _ [][]byte) { c.out.Document(c.describe()) }

func clientList(c *conn, _ [][]byte) {
	var list strings.Builder
	for _, client := range c.server.clients() {
		list.WriteString(client.describe())
	}
	c.out.Document(list.String())
}
