package resp_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// streak is more single writes than it takes to join the convoy.
const streak = 20

// startConvoy returns a server that must have used its convoy by the test's end.
func startConvoy(t *testing.T) throng {
	s := startThrong(t)
	t.Cleanup(func() {
		if runtime.GOMAXPROCS(0) > 1 && !s.server.ConvoyHasRun() {
			t.Error("the convoy never ran")
		}
	})
	return s
}

// count increments a key some times, and returns the replies.
func (c *client) count(key string, times int) (replies []int) {
	for range times {
		n, err := strconv.Atoi(strings.TrimPrefix(c.do("INCR "+key), ":"))
		check(c.t, err)
		replies = append(replies, n)
	}
	return replies
}

func TestWritersWhoComeAndGoLoseAndRepeatNothing(t *testing.T) {
	t.Parallel()
	s := startConvoy(t)
	var clients sync.WaitGroup
	seen := make([][]int, 30)
	for i := range seen {
		c, r, own := s.dial(t), rand.New(rand.NewPCG(1, uint64(i))), fmt.Sprint("own", i)
		clients.Go(func() {
			for round := range 5 {
				seen[i] = append(seen[i], c.count("shared", streak+r.IntN(streak))...)
				c.script(fmt.Sprintf("SET %s %d -> +OK", own, round))
				switch r.IntN(3) {
				case 0:
					time.Sleep(25 * time.Millisecond)
				case 1:
					c.script("SETBIT shared x 1 -> -ERR bit offset...\nMULTI -> +OK\nDEL shared -> +QUEUED\nDISCARD -> +OK")
				}
				c.script(fmt.Sprintf(`GET %s -> "%d"`, own, round))
			}
		})
	}
	clients.Wait()
	for i, n := range slices.Sorted(slices.Values(slices.Concat(seen...))) {
		if n != i+1 {
			t.Fatalf("increment %d was answered with %d", i+1, n)
		}
	}
}

func TestAStreakOfWritesMayEndInAnything(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("x", 8<<20) // more than a socket takes at once
	for name, end := range map[string]func(throng, *client) bool{
		"a mistake": func(_ throng, c *client) bool {
			c.write("INCR n\r\n*1\r\n$x\r\n")
			return fmt.Sprint(c.read(), c.read(), c.read()) == ":21 -ERR Protocol error: invalid bulk length closed"
		},
		"the end of the stream": func(_ throng, c *client) bool {
			c.write("INCR n\r\n")
			check(t, c.socket.(*net.TCPConn).CloseWrite())
			return fmt.Sprint(c.read(), c.read()) == ":21 closed"
		},
		"a command in two parts": func(_ throng, c *client) bool {
			c.write("INCR")
			time.Sleep(time.Millisecond)
			return c.do(" n") == ":21"
		},
		"writes that do not wait": func(_ throng, c *client) bool {
			for range 200 {
				c.write("INCR n\r\n")
			}
			for i := range 200 {
				if c.read().text != fmt.Sprint(":", 21+i) {
					return false
				}
			}
			return true
		},
		"a long reply": func(_ throng, c *client) bool {
			c.send([]string{"SET", "long", long})
			c.read()
			c.count("n", streak)
			return c.do("GETDEL long") == `"`+long+`"` && c.do("INCR n") == ":41"
		},
		"the loss of access": func(s throng, c *client) bool {
			admin := s.dial(t)
			admin.script("ACL SETUSER default on >secret ~* +@all -> +OK")
			return strings.HasPrefix(c.do("INCR n"), "-NOAUTH") && c.do("AUTH secret") == "+OK" && c.do("INCR n") == ":21"
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := startConvoy(t)
			c := s.dial(t)
			if c.count("n", streak); !end(s, c) {
				t.Error("the replies are wrong")
			}
		})
	}
}

func TestAShutdownEndsAStreakOfWrites(t *testing.T) {
	t.Parallel()
	ended := make(chan error)
	t.Run("server", func(t *testing.T) {
		socket, err := net.Dial("tcp", startConvoy(t).address)
		check(t, err)
		going := make(chan struct{})
		go func() {
			defer socket.Close()
			var err error
			for n, reply := 0, make([]byte, len("+OK\r\n")); err == nil; n++ {
				if _, err = io.WriteString(socket, "SET k v\r\n"); err == nil {
					_, err = io.ReadFull(socket, reply)
				}
				if n == streak {
					close(going)
				}
			}
			ended <- err
		}()
		<-going
	})
	if err := <-ended; errors.Is(err, io.ErrUnexpectedEOF) {
		t.Error("the last reply was cut short")
	}
}
