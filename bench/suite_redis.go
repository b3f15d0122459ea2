package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/bits"
	"os"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/gomodule/redigo/redis"
)

const (
	dailyKeys  = 30
	valueBytes = 50
)

// A keyServer is Redis or Throng, seen through the Redis protocol.
type keyServer struct {
	redis.Conn
	address string
}

// A trial measures one thing on a server. Its answer must be the same on both.
type trial func(keyServer) (figure float64, answer uint64, err error)

// duel is the two servers, Redis first, and the table of what they have scored.
type duel struct {
	servers [2]keyServer
	rounds  int
	rows    [][]string
}

func redisSuite(ctx context.Context, b *bench) error {
	b.printf("\n## The Redis protocol\n\n")
	if !b.has(redisBitop) {
		b.printf("Skipped, since Redis is absent.\n")
		return nil
	}
	d := &duel{rounds: min(b.rounds, 5), rows: [][]string{{"Measure", "Redis", "Throng", "Times better"}}}
	for _, part := range []func(*duel) error{b.smallKeys, b.singleBits, b.bitOperations} {
		err := b.scope(func() (err error) {
			if d.servers, err = b.startKeyServers(ctx); err != nil {
				return err
			}
			return part(d)
		})
		if err != nil {
			return err
		}
	}
	b.printf("Both sync before they reply. %d connections share the cores with the server, and offsets are below %d.\n", loadConnections, b.users)
	b.printTable(d.rows)
	return nil
}

func (b *bench) startKeyServers(ctx context.Context) (servers [2]keyServer, err error) {
	program, err := redisServer()
	if err != nil {
		return servers, err
	}
	// Without rewrites of its log, which would only slow it down.
	servers[0].Conn, servers[0].address, err = b.startRedis(ctx, program, "--appendonly", "yes", "--appendfsync", "always", "--auto-aof-rewrite-percentage", "0")
	if err != nil {
		return servers, err
	}
	dir, err := b.tempDir()
	if err != nil {
		return servers, err
	}
	port, err := freePort(ctx)
	if err != nil {
		return servers, err
	}
	ours := &servers[1]
	ours.address = "127.0.0.1:" + port
	if _, err = b.serve(ctx, dir, "--redis", ours.address); err == nil {
		ours.Conn, err = redis.DialContext(ctx, "tcp", ours.address)
	}
	if err == nil {
		b.later(ours.Close)
	}
	return servers, err
}

// rest lets the servers finish what loading has left them to do.
func (d *duel) rest() { time.Sleep(time.Duration(min(d.rounds-1, 2)) * 3 * time.Second) }

type better bool

const (
	higher better = true
	lower  better = false
)

// measure adds a row with each server's median over some rounds, in which they take turns.
func (d *duel) measure(title string, is better, rounds int, t trial) error {
	var figures [2][]float64
	for range rounds {
		var answers [2]uint64
		for i, s := range d.servers {
			f, answer, err := t(s)
			if err != nil {
				return fmt.Errorf("%s: %w", title, err)
			}
			figures[i], answers[i] = append(figures[i], f), answer
		}
		if answers[0] != answers[1] {
			return fmt.Errorf("%s: Redis answers %d, and Throng %d", title, answers[0], answers[1])
		}
	}
	theirs, ours := quantile(figures[0], 0.5), quantile(figures[1], 0.5)
	times := theirs / ours
	if is == higher {
		times = ours / theirs
	}
	d.rows = append(d.rows, []string{title, figure(theirs), figure(ours), figure(times)})
	return nil
}

func quantile(figures []float64, share float64) float64 {
	slices.Sort(figures)
	return figures[int(share*float64(len(figures)))]
}

func (b *bench) smallKeys(d *duel) error {
	keys, draw := b.users/100, b.draw("value")
	err := d.measure(fmt.Sprintf("SET of %d keys of %d bytes, pipelined, thousands a second", keys, valueBytes), higher, 1, func(s keyServer) (float64, uint64, error) {
		return load{keys, 64, len("+OK\r\n"), func(dst []byte, n int) []byte {
			return appendCommand(dst, "SET", fmt.Sprint("key:", n), fmt.Sprintf("%020d%020d%020d", draw.at(n), draw.at(2*n), draw.at(3*n))[:valueBytes])
		}}.run(s.address)
	})
	if err != nil {
		return err
	}
	resident := func(s keyServer) (float64, uint64, error) {
		size, err := redis.Uint64(s.Do("DBSIZE"))
		return s.residentBytes() / 1e6, size, err
	}
	if err := d.measure("Resident memory straight after that, MB", lower, 1, resident); err != nil {
		return err
	}
	d.rest()
	if err := d.measure("Resident memory at rest, MB", lower, 1, resident); err != nil {
		return err
	}
	return d.measure("MEMORY USAGE after SETBIT k 4294967295 1, bytes", lower, 1, func(s keyServer) (float64, uint64, error) {
		if _, err := s.Do("SETBIT", "k", uint32(1<<32-1), 1); err != nil {
			return 0, 0, err
		}
		size, err := redis.Uint64(s.Do("MEMORY", "USAGE", "k"))
		return float64(size), 0, err
	})
}

// residentBytes is 0 except on Linux.
func (s keyServer) residentBytes() (bytes float64) {
	pid, _ := redisInfo(s, "process_id")
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if match := regexp.MustCompile(`VmRSS:\s*(\d+)`).FindSubmatch(status); match != nil {
		bytes, _ = strconv.ParseFloat(string(match[1]), 64)
	}
	return bytes * 1024
}

func (b *bench) singleBits(d *duel) error {
	for _, m := range []struct {
		command, key    string
		depth, requests int
	}{
		{"SETBIT", "bits", 64, b.users / 200}, {"SETBIT", "bits", 1, b.users / 5000},
		{"GETBIT", "bits", 64, b.users / 200}, {"GETBIT", "bits", 1, b.users / 5000},
		{"SETBIT", "tag:bits", 64, b.users / 200}, {"SETBIT", "tag:bits", 1, b.users / 5000},
	} {
		rounds := map[string]int{}
		title := fmt.Sprintf("Random %s %s, %d at a time, thousands a second", m.command, m.key, m.depth)
		turns := d.rounds
		if m.depth == 1 { // These are brief, and swing with where the kernel puts the threads.
			turns = min(b.rounds, 15)
		}
		err := d.measure(title, higher, turns, func(s keyServer) (float64, uint64, error) {
			rounds[s.address]++
			draw := b.draw(fmt.Sprint(title, rounds[s.address]))
			return load{m.requests, m.depth, len(":0\r\n"), func(dst []byte, n int) []byte {
				var digits [10]byte
				args := [...]string{m.command, m.key, string(strconv.AppendUint(digits[:0], draw.at(n)%uint64(b.users), 10)), "1"}
				if m.command == "GETBIT" {
					return appendCommand(dst, args[:3]...)
				}
				return appendCommand(dst, args[:]...)
			}}.run(s.address)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) bitOperations(d *duel) error {
	a, random := newAudience(b.users), b.random()
	var days []any
	for day := range dailyKeys {
		var value []byte
		for _, word := range a.dense(tag{users: uniform(random, b.users, map[bool]float64{true: 0.3, false: 0.05}[day < 2])}, 1) {
			value = binary.BigEndian.AppendUint64(value, bits.Reverse64(word))
		}
		days = append(days, fmt.Sprint("day:", day))
		for _, s := range d.servers {
			if _, err := s.Do("SET", days[day], value); err != nil {
				return err
			}
		}
	}
	d.rest()
	for _, m := range []struct {
		title, op string
		keys      []any
	}{{"2 keys, 30% full", "AND", days[:2]}, {"7 keys, 5% full", "OR", days[2:9]}, {"30 keys", "OR", days}} {
		err := d.measure(fmt.Sprintf("BITOP %s and BITCOUNT, %s, ms", m.op, m.title), lower, b.rounds, func(s keyServer) (float64, uint64, error) {
			start := time.Now()
			count, err := s.countOf(m.op, m.keys)
			return time.Since(start).Seconds() * 1000, count, err
		})
		if err != nil {
			return err
		}
	}
	return d.measure("GETBIT's p99 beside a client that repeats the last, ms", lower, 1, func(s keyServer) (float64, uint64, error) {
		return s.tailBeside(time.Duration(d.rounds)*400*time.Millisecond, func() error {
			_, err := s.countOf("OR", days)
			return err
		})
	})
}

func (s keyServer) countOf(op string, keys []any) (uint64, error) {
	if err := s.Send("BITOP", append([]any{op, "result"}, keys...)...); err != nil {
		return 0, err
	}
	return redis.Uint64(s.Do("BITCOUNT", "result"))
}
