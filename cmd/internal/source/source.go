// Package source connects to the Redis that data is taken from.
package source

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/gomodule/redigo/redis"
)

// patience is how long a Redis may stay silent.
const patience = 30 * time.Second

// Source is one database of a Redis. It prints without its credentials.
type Source struct {
	// TLS is nil unless the URL asks for it.
	TLS *tls.Config

	address        string
	user, password string
	database       int
}

// errURL quotes nothing, since any part of a broken URL may be the password.
var errURL = errors.New("the source must look like redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS; " +
	"percent-encode a password that holds / ? # or %, or give it in $REDISCLI_AUTH")

// Parse reads a URL. The password applies if that has none.
func Parse(text, password string) (*Source, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "redis" && u.Scheme != "rediss" || u.Hostname() == "" || u.RawQuery != "" || u.Fragment != "" {
		return nil, errURL
	}
	database, err := strconv.ParseUint(cmp.Or(strings.TrimPrefix(u.Path, "/"), "0"), 10, 31)
	if err != nil {
		return nil, errURL
	}
	s := &Source{address: net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "6379")), user: u.User.Username(), password: password, database: int(database)}
	if own, ok := u.User.Password(); ok {
		s.password = cmp.Or(own, password)
	} else if password == "" { // as in redis-cli, a lone word is the password
		s.user, s.password = "", s.user
	}
	if u.Scheme == "rediss" {
		s.TLS = new(tls.Config)
	}
	return s, nil
}

func (s *Source) String() string { return fmt.Sprintf("Redis at %s/%d", s.address, s.database) }

// Conn is a connection for one goroutine. It never reconnects by itself.
type Conn struct {
	conn   redis.Conn
	source *Source
	detach func() bool
}

// Dial connects. The connection is closed when ctx ends.
func (s *Source) Dial(ctx context.Context) (*Conn, error) {
	conn, err := redis.DialContext(ctx, "tcp", s.address, redis.DialUseTLS(s.TLS != nil), redis.DialTLSConfig(s.TLS),
		redis.DialUsername(s.user), redis.DialPassword(s.password), redis.DialReadTimeout(patience), redis.DialWriteTimeout(patience))
	if err != nil {
		return nil, s.failure(err)
	}
	c := &Conn{conn, s, context.AfterFunc(ctx, func() { conn.Close() })}
	if err := c.prepare(); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Conn) prepare() error {
	// Unlike INFO, HELLO is open to every user. Redis 5 lacks it, and says so.
	hello, err := Fields(c.Do("HELLO", 2))
	if Refused(err, "NOAUTH") {
		return fmt.Errorf("%v needs a password: give it in $REDISCLI_AUTH or in the URL", c.source)
	} else if Refused(err, "ERR") {
		var info string
		if info, err = redis.String(c.Do("INFO", "cluster")); strings.Contains(info, "cluster_enabled:1") {
			hello = map[string]any{"mode": "cluster"}
		}
	}
	switch mode, _ := redis.String(hello["mode"], nil); {
	case err != nil:
	case mode == "cluster":
		err = fmt.Errorf("%v is a node of a Redis Cluster, which is not supported: it holds only some of the keys", c.source)
	case mode == "sentinel":
		err = fmt.Errorf("%v is a Redis Sentinel: give the address of its master", c.source)
	case c.source.database != 0:
		_, err = c.Do("SELECT", c.source.database)
	}
	return err
}

// Close ends the connection.
func (c *Conn) Close() {
	c.detach()
	c.conn.Close()
}

// Do runs a command.
func (c *Conn) Do(command string, args ...any) (any, error) {
	reply, err := c.conn.Do(command, args...)
	return reply, c.source.failure(err)
}

// Send queues a command. A failure comes with the replies.
func (c *Conn) Send(command string, args ...any) { _ = c.conn.Send(command, args...) }

// Replies runs the queued commands. A command that was refused has a redis.Error.
func (c *Conn) Replies() ([]any, error) {
	reply, err := c.Do("")
	replies, _ := reply.([]any)
	return replies, err
}

// Fields reads a reply of names and values.
func Fields(reply any, err error) (map[string]any, error) {
	items, err := redis.Values(reply, err)
	fields := map[string]any{}
	for ; len(items) > 1; items = items[2:] {
		name, _ := redis.String(items[0], nil)
		fields[name] = items[1]
	}
	return fields, err
}
