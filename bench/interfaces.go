package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/throngdb/throng/engine"
)

// A task is one piece of work, as each interface that offers it is asked. The
// interfaces must agree on the last number in their replies.
type task struct {
	name    string
	direct  func(context.Context, *engine.DB) (any, error)
	remote  func(context.Context, *runningServer) (any, error)
	command []string
	field   string // of the command's JSON, to take in place of all that it prints
	line    string // for the REPL, which replies with one line
	redis   []any
}

// interfaces are the ways to reach copies of one database.
type interfaces struct {
	db          *engine.DB
	server      *runningServer
	redis       redis.Conn
	binary, dir string
	typed       io.Writer
	shown       *bufio.Reader
}

func (b *bench) openInterfaces(ctx context.Context, dir string) (via *interfaces, err error) {
	via = &interfaces{dir: dir}
	if via.binary, err = b.buildThrong(ctx); err != nil {
		return nil, err
	}
	if via.db, err = b.openCopy(dir); err != nil {
		return nil, err
	}
	served, err := b.copyDatabase(dir)
	if err != nil {
		return nil, err
	}
	port, err := freePort(ctx)
	if err != nil {
		return nil, err
	}
	if via.server, err = b.serve(ctx, served, "--redis", "127.0.0.1:"+port); err != nil {
		return nil, err
	}
	if via.redis, err = redis.DialContext(ctx, "tcp", "127.0.0.1:"+port); err != nil {
		return nil, err
	}
	b.later(via.redis.Close)

	own, err := b.copyDatabase(dir)
	if err != nil {
		return nil, err
	}
	repl := exec.CommandContext(ctx, via.binary, "--db", own, "repl")
	if via.typed, err = repl.StdinPipe(); err != nil {
		return nil, err
	}
	output, err := repl.StdoutPipe()
	if err != nil {
		return nil, err
	}
	via.shown = bufio.NewReader(output)
	return via, b.start(repl)
}

func (via *interfaces) enter(ctx context.Context, r *race, j task) {
	enter := func(contender string, work func() (any, error)) {
		r.enter(j.name, contender, func() (uint64, time.Duration, error) {
			flushCaches() // gRPC and the Redis protocol read the same memory
			start := time.Now()
			reply, err := work()
			elapsed := time.Since(start)
			return lastNumber(reply), elapsed, err
		})
	}
	enter(inProcess, func() (any, error) { return j.direct(ctx, via.db) })
	enter("gRPC", func() (any, error) { return j.remote(ctx, via.server) })
	if j.redis != nil {
		enter("Redis protocol", func() (any, error) { return via.redis.Do(j.redis[0].(string), j.redis[1:]...) })
	}
	if j.line != "" {
		enter("REPL", func() (any, error) {
			if _, err := fmt.Fprintln(via.typed, j.line); err != nil {
				return nil, err
			}
			return via.shown.ReadString('\n')
		})
	}
	enter("command", func() (any, error) {
		output, err := exec.CommandContext(ctx, via.binary, append([]string{"--db", via.dir}, j.command...)...).Output()
		if err != nil || j.field == "" {
			return output, err
		}
		var fields map[string]json.RawMessage
		err = json.Unmarshal(output, &fields)
		return []byte(fields[j.field]), err
	})
}

// lastNumber returns the number that a reply ends with, or zero.
func lastNumber(reply any) uint64 {
	text := fmt.Sprint(reply)
	switch reply.(type) {
	case []byte, []any:
		text = fmt.Sprintf("%s", reply)
	}
	words := strings.Fields("0 " + strings.Trim(text, "[]"))
	number, _ := strconv.ParseUint(strings.Trim(words[len(words)-1], "["), 10, 64)
	return number
}
