package resp_test

import (
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server/auth"
)

func TestConnectionCommands(t *testing.T) {
	t.Parallel()
	startThrong(t).dial(t).script(`
		HELLO 3 SETNAME me -> %["server" "redis" "version" "8.8.0" "proto" :3 "id" :1 "mode" "standalone" "role" "master" "modules" *[]]
		CLIENT GETNAME -> "me"
		CLIENT SETINFO lib-name x -> +OK
		CLIENT LIST -> "txt:id=1 addr=127.0.0.1:...
		CLIENT TRACKING ON -> -ERR unknown subcommand 'TRACKING'. Try CLIENT HELP.
		EVAL "\x1b[2J" 0 -> -ERR unknown command 'EVAL', with args beginning with: ' [2J'...
		SELECT 1 -> -ERR DB index is out of range
		CONFIG GET append* -> %["appendfsync" "always" "appendonly" "yes"]
		CONFIG SET save "" -> -ERR unknown subcommand 'SET'...
		COMMAND INFO get -> *[*["get" :2 ~[+readonly +fast] :1 :1 :1 ~[+@read +@string +@fast] ~[] ~[] *[]]]
		COMMAND GETKEYS GEORADIUS a 0 0 1 km STORE b -> *["a" "b"]
		FUNCTION FLUSH -> +OK
		SETBIT k 4294967295 1 -> :0
		STRLEN k -> :536870912
		MEMORY USAGE k -> :19
		BITPOS k 1 -> :4294967295
		BITOP NOT n k -> :536870912
		BITCOUNT n -> :4294967295
		BITPOS n 0 -> :4294967295
		APPEND k x -> -ERR string exceeds maximum allowed size (proto-max-bulk-len)
		OBJECT ENCODING k -> "raw"
		SETEX short 1000 1 -> +OK
		TTL short -> :...
		INFO keyspace -> "txt:# Keyspace\r\ndb0:keys=3\r\n"
		SET ` + strings.Repeat("k", 65_000) + ` v -> +OK
		RESET -> +RESET
		GET none -> $-1
		QUIT -> +OK`)
}

func TestBadStreamsEndTheConnection(t *testing.T) {
	t.Parallel()
	s := startThrong(t)
	for stream, want := range map[string]string{
		"POST / HTTP/1.1\r\nSET k v\r\n":               "closed closed",
		"GET / HTTP/1.1\r\nHost: x\r\n\r\nSET k v\r\n": "-ERR wrong number of arguments for 'get' command closed",
		"*1\r\n$x\r\nSET k v\r\n":                      "-ERR Protocol error: invalid bulk length closed",
	} {
		c := s.dial(t)
		c.write(stream)
		if got := fmt.Sprint(c.read(), c.read()); got != want {
			t.Errorf("%q gets %s, want %s", stream, got, want)
		}
	}
	s.dial(t).script("EXISTS k -> :0")
}

func TestAPipelineMayBeWrittenWholeBeforeItIsRead(t *testing.T) {
	t.Parallel()
	c, text := startThrong(t).dial(t), strings.Repeat("x", 1<<20)
	c.send(slices.Repeat([][]string{{"ECHO", text}}, 30)...)
	for range 30 {
		if got := c.read().text; len(got) != len(text)+2 {
			t.Fatalf("got %.20s of %d bytes", got, len(got))
		}
	}
}

func TestTLS(t *testing.T) {
	t.Parallel()
	web := httptest.NewTLSServer(nil) // for its certificate
	defer web.Close()
	s := startBehind(t, auth.Door{TLS: &tls.Config{Certificates: web.TLS.Certificates}}, engine.Options{})
	socket, err := tls.Dial("tcp", s.address, web.Client().Transport.(*http.Transport).TLSClientConfig)
	check(t, err)
	newClient(t, socket).script("SETBIT k 1 1 -> :0\nGET k -> \"@\"")
}

func TestAFullDiskRefusesOnlyGrowth(t *testing.T) {
	t.Parallel()
	c := startBehind(t, auth.Door{}, engine.Options{DiskReserve: math.MaxInt64}).dial(t)
	c.write("SET k v\r\nGET k\r\nDEL k\r\nMULTI\r\nSET k v\r\nEXEC\r\nPING\r\n")
	for _, want := range []string{"-ERR ", "$-1", ":0", "+OK", "+QUEUED", "-ERR ", "+PONG"} {
		if got := c.read().text; !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestWatchLosesNoIncrement(t *testing.T) {
	t.Parallel()
	s := startThrong(t)
	s.dial(t).do("SET n x")
	var clients sync.WaitGroup
	for range 4 {
		c := s.dial(t)
		clients.Go(func() {
			for done := 0; done < 20; {
				c.do("WATCH n")
				longer := strings.Trim(c.do("GET n"), `"`) + "x"
				if c.script("MULTI -> +OK\nSET n " + longer + " -> +QUEUED"); c.do("EXEC") == "*[+OK]" {
					done++
				}
			}
		})
	}
	clients.Wait()
	s.dial(t).script("STRLEN n -> :81")
}

func TestExpiry(t *testing.T) {
	t.Parallel()
	c := startThrong(t).dial(t)
	c.script("SETBIT tag:t 1 1 -> :0\nSET k v PX 1 -> +OK\nPEXPIRE tag:t 1 -> :1")
	time.Sleep(5 * time.Millisecond)
	c.script("MGET k tag:t -> *[$-1 $-1]\nKEYS * -> *[]")
	for c.do("DBSIZE") != ":0" {
		time.Sleep(20 * time.Millisecond)
	}
	c.script(`SEG.COUNT tag:t -> -ERR line 1, column 1: unknown name "tag:t"`)
}

func TestScanFindsEveryLastingKey(t *testing.T) {
	t.Parallel()
	c, missing := startThrong(t).dial(t), map[string]bool{`"tag:t"`: true, `"large"`: true}
	set := []string{"MSET", "tag:t", "x", "large", strings.Repeat("x", 2000)}
	for i := range 3000 {
		set, missing[fmt.Sprintf(`"k%d"`, i)] = append(set, fmt.Sprint("k", i), "v"), true
	}
	c.send(set)
	c.read()
	for cursor := "0"; ; {
		c.do("SET during" + cursor + " v")
		c.send([]string{"SCAN", cursor, "COUNT", "100"})
		page := c.read()
		for _, key := range page.items[1].items {
			delete(missing, key.text)
		}
		if cursor = strings.Trim(page.items[0].text, `"`); cursor == "0" {
			break
		}
	}
	if len(missing) > 0 {
		t.Errorf("the scan missed %d keys", len(missing))
	}
}

func TestMonitorHidesSecrets(t *testing.T) {
	t.Parallel()
	s := startThrong(t)
	watcher := s.dial(t)
	watcher.script("MONITOR -> +OK")
	s.dial(t).script("AUTH default secret -> +OK\nSET k \"\\n\" -> +OK")
	if got := watcher.read().text; !strings.HasSuffix(got, `] "SET" "k" "\n"`) {
		t.Errorf("the monitor saw %s", got)
	}
}

// The end of a stream can arrive together with its last bytes, and then has no
// event of its own.
func TestAClientThatEndsItsStreamIsAnsweredAndLetGo(t *testing.T) {
	t.Parallel()
	s := startThrong(t)
	for i := range 100 {
		c := s.dial(t)
		c.write("SET k " + fmt.Sprint(i) + "\r\n") // whose sync lets the rest pile up
		c.write("PING\r\n")
		check(t, c.socket.(*net.TCPConn).CloseWrite())
		if got := fmt.Sprint(c.read(), c.read(), c.read()); got != "+OK +PONG closed" {
			t.Fatal(got)
		}

		c = s.dial(t)
		c.write("PING\r\n")
		c.read()
		c.write("GET half")
		check(t, errors.Join(c.socket.(*net.TCPConn).SetLinger(0), c.socket.Close())) // a reset
	}
	for c := s.dial(t); !strings.Contains(c.do("INFO clients"), `connected_clients:1\r`); {
		time.Sleep(10 * time.Millisecond)
	}
}
