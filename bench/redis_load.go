package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gomodule/redigo/redis"
)

const loadConnections = 50

// A load is many commands whose replies all have one length, so that the client
// takes as little of the cores as it can. redis-benchmark cannot send random
// offsets, since it pads them with zeros.
type load struct {
	requests, depth, replyBytes int
	appendCommand               func(dst []byte, n int) []byte
}

func appendCommand(dst []byte, args ...string) []byte {
	dst = append(strconv.AppendInt(append(dst, '*'), int64(len(args)), 10), "\r\n"...)
	for _, arg := range args {
		dst = append(strconv.AppendInt(append(dst, '$'), int64(len(arg)), 10), "\r\n"...)
		dst = append(append(dst, arg...), "\r\n"...)
	}
	return dst
}

// run returns thousands of commands a second, and how many replies were 1.
func (l load) run(address string) (rate float64, ones uint64, err error) {
	var sockets [loadConnections]net.Conn
	for i := range sockets {
		if sockets[i], err = net.Dial("tcp", address); err != nil {
			return 0, 0, err
		}
		defer sockets[i].Close()
	}
	var next, found atomic.Int64
	var failures [loadConnections]error
	var clients sync.WaitGroup
	start := time.Now()
	for i, socket := range sockets {
		clients.Go(func() { failures[i] = l.drive(socket, &next, &found) })
	}
	clients.Wait()
	return float64(l.requests) / time.Since(start).Seconds() / 1000, uint64(found.Load()), errors.Join(failures[:]...)
}

func (l load) drive(socket net.Conn, next, ones *atomic.Int64) error {
	var commands []byte
	buffer := make([]byte, l.depth*l.replyBytes)
	for {
		first := int(next.Add(int64(l.depth))) - l.depth
		if first >= l.requests {
			return nil
		}
		n := min(l.depth, l.requests-first)
		commands = commands[:0]
		for i := range n {
			commands = l.appendCommand(commands, first+i)
		}
		if _, err := socket.Write(commands); err != nil {
			return err
		}
		replies := buffer[:n*l.replyBytes]
		if _, err := io.ReadFull(socket, replies); err != nil {
			return err
		}
		if bytes.IndexByte(replies, '-') >= 0 {
			return fmt.Errorf("the server replied %q", replies)
		}
		ones.Add(int64(bytes.Count(replies, []byte("1"))))
	}
}

// tailBeside returns GETBIT's 99th percentile in milliseconds, while another
// client repeats some work. One is due every millisecond, and is timed from then
// if the last reply came later, since a stall holds up all who arrive during it.
func (s keyServer) tailBeside(period time.Duration, work func() error) (float64, uint64, error) {
	reader, err := redis.Dial("tcp", s.address)
	if err != nil {
		return 0, 0, err
	}
	defer reader.Close()
	start, worked := time.Now(), make(chan error)
	go func() {
		var err error
		for err == nil && time.Since(start) < period {
			err = work()
		}
		worked <- err
	}()
	var waits []float64
	for due := start; err == nil && time.Since(start) < period; {
		time.Sleep(time.Until(due))
		sent := time.Now()
		_, err = reader.Do("GETBIT", "day:0", len(waits)*7919)
		for wait := time.Since(sent); wait > 0; wait -= time.Millisecond {
			waits = append(waits, wait.Seconds()*1000)
		}
		due = sent.Add(time.Millisecond)
	}
	return quantile(waits, 0.99), 0, errors.Join(err, <-worked)
}
