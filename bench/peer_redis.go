package main

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/gomodule/redigo/redis"
)

// redisPeer keeps each slot in the key of that number.
type redisPeer struct {
	conn redis.Conn
	used uint64
}

func redisServer() (string, error) {
	path, err := exec.LookPath("redis-server")
	if prefix := os.Getenv("CONDA_PREFIX"); err != nil && prefix != "" {
		return exec.LookPath(filepath.Join(prefix, "bin", "redis-server"))
	}
	return path, err
}

func findRedis(ctx context.Context, b *bench) (string, loader, error) {
	server, err := redisServer()
	if err != nil {
		return "", nil, fmt.Errorf("there is no redis-server on PATH; %s", condaAdvice("redis-server"))
	}
	banner, err := exec.CommandContext(ctx, server, "--version").Output()
	if err != nil {
		return "", nil, fmt.Errorf("%s --version: %w", server, err)
	}
	var major, minor, patch int
	_, err = fmt.Sscanf(string(banner), "Redis server v=%d.%d.%d", &major, &minor, &patch)
	if err != nil || major < 8 || major == 8 && minor < 2 {
		return "", nil, fmt.Errorf("BITOP DIFF needs Redis 8.2 or later, which %s is not; %s", server, condaAdvice("redis-server"))
	}
	return fmt.Sprintf("%d.%d.%d", major, minor, patch), func(ctx context.Context, a *audience, _ int) (peer, error) {
		conn, _, err := b.startRedis(ctx, server, "--appendonly", "no")
		if err != nil {
			return nil, err
		}
		return loadRedis(conn, a)
	}, nil
}

func (b *bench) startRedis(ctx context.Context, server string, options ...string) (_ redis.Conn, address string, _ error) {
	port, err := freePort(ctx)
	if err != nil {
		return nil, "", err
	}
	dir, err := b.tempDir()
	if err != nil {
		return nil, "", err
	}
	cmd := exec.CommandContext(ctx, server, append([]string{"--bind", "127.0.0.1", "--port", port, "--dir", dir, "--save", ""}, options...)...)
	if err := b.start(cmd); err != nil {
		return nil, "", err
	}
	var conn redis.Conn
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		if conn, err = redis.DialContext(ctx, "tcp", "127.0.0.1:"+port); err == nil {
			break
		}
		if ctx.Err() != nil || time.Now().After(deadline) {
			return nil, "", fmt.Errorf("redis-server did not start: %w", err)
		}
	}
	b.later(conn.Close)
	// Keys are about to be overwritten, so this must be the server just started.
	pid, err := redisInfo(conn, "process_id")
	if err == nil && pid != uint64(cmd.Process.Pid) {
		err = fmt.Errorf("another server took port %s", port)
	}
	return conn, "127.0.0.1:" + port, err
}

func redisInfo(conn redis.Conn, field string) (uint64, error) {
	info, err := redis.String(conn.Do("INFO"))
	if err != nil {
		return 0, err
	}
	match := regexp.MustCompile(`(?m)^` + field + `:(\d+)`).FindStringSubmatch(info)
	if match == nil {
		return 0, fmt.Errorf("INFO has no %s", field)
	}
	return strconv.ParseUint(match[1], 10, 64)
}

func loadRedis(conn redis.Conn, a *audience) (peer, error) {
	var value []byte
	for slot, t := range a.tags {
		value = value[:0]
		for _, word := range a.dense(t, 1) {
			value = binary.BigEndian.AppendUint64(value, bits.Reverse64(word))
		}
		if _, err := conn.Do("SET", slot, value); err != nil {
			return nil, err
		}
	}
	used, err := redisInfo(conn, "used_memory")
	return &redisPeer{conn, used}, err
}

func (p *redisPeer) bytes() uint64 { return p.used }

func (p *redisPeer) runs(s sequence) []run {
	var pipeline [][]any
	for _, s := range s.steps {
		bitop := []any{"BITOP", operatorNames[s.op], s.destination}
		for _, slot := range s.operands {
			bitop = append(bitop, slot)
		}
		pipeline = append(pipeline, bitop)
		if s.destination == counted {
			pipeline = append(pipeline, []any{"BITCOUNT", s.destination})
		}
	}
	return []run{timed(func() (answer uint64, err error) {
		for _, command := range pipeline {
			err = errors.Join(err, p.conn.Send(command[0].(string), command[1:]...))
		}
		if err := errors.Join(err, p.conn.Flush()); err != nil {
			return 0, err
		}
		for _, command := range pipeline {
			reply, err := redis.Uint64(p.conn.Receive())
			if err != nil {
				return 0, err
			}
			if command[0] == "BITCOUNT" {
				answer = fold(answer, reply)
			}
		}
		return answer, nil
	})}
}
