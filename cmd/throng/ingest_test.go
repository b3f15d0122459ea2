package main

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/throngdb/throng/cmd/internal/source"
	"github.com/throngdb/throng/server/resp/redistest"
)

// streamed is a workspace with a Redis, whose stream is "s".
type streamed struct {
	workspace
	from   *redistest.Server
	redis  redistest.Client
	ingest string // the command that reads to the end
}

func newStreamed(t *testing.T, flags ...string) streamed {
	t.Parallel()
	from := redistest.Start(t, flags...)
	return streamed{newWorkspace(t), from, redistest.Dial(t, from.Address), "throng ingest " + from.URL() + " --stream s --once --create"}
}

func (s streamed) wantTotals(applied, setAside, lost int) {
	s.t.Helper()
	s.want(s.ingest+" --json", fmt.Sprintf(`{"applied":%d,"erased":0,"lost":%d,"set_aside":%d}`, applied, lost, setAside))
}

func (s streamed) consumer() string {
	fields, err := source.Fields(s.redis.Must("XINFO", "CONSUMERS", "s", "throng").([]any)[0], nil)
	check(s.t, err)
	return string(fields["name"].([]byte))
}

func TestIngestAppliesEachEntryWholeOrSetsItAside(t *testing.T) {
	s := newStreamed(t)
	s.redis.Lines(`
		XADD s 1767225600000-0 user ann event buy amount 29.90 tag a tag b
		XADD s 1767225600000-1 user ann event buy time 2026-01-02 untag b untag never
		XADD s 1767225600000-2 user 7 location home lat 52.52 lon 13.40 attribute plan value gold
		XADD s 1767225600000-3 user eve tag a location home lat 95 lon 0
		XADD s 1767225600000-4 user eve tag buy
		XADD s 1767225600000-5 user eve event buy amount much
		XADD s 1767225600000-6 usr eve tag a`)
	s.wantFailure(s.ingest, `set aside in the Redis hash "s:throng:rejected"`)
	s.wantTotals(3, 4, 0)
	s.want(`throng count --as-of 2026-01-02 'all()' 'a AND NOT b AND count(buy) = 2 AND sum(buy) = 29.9' "plan = 'gold' AND near(home, 52.52, 13.40, 1km)"`, "2\n1\n1")
	aside, err := redis.StringMap(s.redis.Do("HGETALL", "s:throng:rejected"))
	if check(t, err); len(aside) != 4 || aside["1767225600000-4"] != `"user" "eve" "tag" "buy" # "buy" is an event, not a tag` {
		t.Errorf("set aside: %q", aside)
	}
	s.redis.Lines("XADD s * user ann tag typo")
	s.wantFailure(strings.TrimSuffix(s.ingest, " --create"), `unknown name "typo"`)
}

func TestIngestReportsWhatLeftTheStreamUnread(t *testing.T) {
	s := newStreamed(t)
	add := func(first, last int) {
		for i := first; i <= last; i++ {
			s.redis.Must("XADD", "s", i, "user", i, "tag", "a")
		}
	}
	add(1, 3)
	s.redis.Lines("XTRIM s MAXLEN 2") // before the start, so not lost
	s.wantTotals(2, 0, 0)
	add(4, 6)
	s.redis.Lines("XREADGROUP GROUP throng " + s.consumer() + " STREAMS s >\nXDEL s 5")
	s.wantFailure(s.ingest, "while they were pending: 5-0.")
	add(7, 10)
	s.redis.Lines("XTRIM s MAXLEN 1")
	s.wantFailure(s.ingest, "before they were read: 3.")
	s.wantTotals(5, 0, 4)
}

func TestIngestTrustsOnlyItsBookmark(t *testing.T) {
	s := newStreamed(t)
	s.redis.Lines("XADD s 1 user 1 event e")
	s.wantTotals(1, 0, 0)
	s.shell("throng backup early")
	consumer := s.consumer()
	s.redis.Lines("XADD s 2 user 1 event e\nXREADGROUP GROUP throng stranger STREAMS s >\nXADD s 3 user 1 event e")
	s.wantTotals(3, 0, 0)
	s.redis.Lines("XGROUP SETID s throng 0")
	s.wantTotals(3, 0, 0)
	s.shell("throng restore --force early")
	s.wantTotals(3, 0, 0)

	s.redis.Lines("XGROUP DESTROY s throng")
	s.wantFailure(s.ingest, `XGROUP CREATECONSUMER "s" "throng" `+consumer)
	s.redis.Lines("XGROUP CREATECONSUMER s throng " + consumer)
	s.wantTotals(3, 0, 0)
	s.redis.Lines("DEL s\nXADD s 4 user 1 event e")
	s.wantFailure(s.ingest+"; false", "4 applied")
	s.want("throng count 'count(e) = 4'", "1")
}

func TestIngestNeedsTheRightToItsStreamAndNames(t *testing.T) {
	s := newStreamed(t)
	s.redis.Lines("XADD s 1 user 1 tag a")
	_, address := s.serve()
	ingest := func(name, options string) string {
		return fmt.Sprintf("THRONG_TOKEN=$(throng access add %s %s) %s --server %s", name, options, s.ingest, address)
	}
	s.wantFailure(ingest("reader", "--rights read"), `needs the right "write"`)
	s.wantFailure(ingest("streamless", "--rights write --names a"), `may not use the name "s"`)
	s.wantFailure(ingest("tagless", "--rights write --names s"), `may not use the name "a"`)
	s.shell(ingest("writer", "--rights write --names s,a"))
	s.wantTotals(1, 0, 0)
}

// Two followers share the stream, while they, Throng and Redis are killed in turn.
func TestIngestCountsEachEntryOnceAcrossKills(t *testing.T) {
	const users, perRound = 100, 1000
	s, rng := newStreamed(t, "--appendonly", "yes", "--appendfsync", "always"), rand.New(rand.NewPCG(1, 0))
	address := "127.0.0.1:" + redistest.FreePort(t)
	server := s.serveAt(address)
	follow := func() *exec.Cmd {
		process := s.command("throng", "ingest", s.from.URL(), "--stream", "s", "--create", "--server", address)
		check(t, process.Start())
		return process
	}
	s.wantTotals(0, 0, 0)
	followers, rounds := [...]*exec.Cmd{follow(), follow()}, *kills
	for round := range rounds {
		for i := range perRound {
			check(t, s.redis.Send("XADD", "s", "*", "user", i%users, "event", "e"))
		}
		s.redis.Must("XADD", "s", "*", "user", 1, "event", "e", "time", "never")
		s.awaitDelivery(s.redis.Must("XADD", "s", "*", "user", 1, "tag", "e").([]byte))
		time.Sleep(time.Duration(rng.IntN(30_000)) * time.Microsecond)
		switch i := rng.IntN(2); round % 3 {
		case 0:
			_, _ = followers[i].Process.Kill(), followers[i].Wait()
			followers[i] = follow()
			// It waits out a crash only once it has started.
			s.await(func() bool {
				return strings.Count(string(s.redis.Must("CLIENT", "LIST").([]byte)), "cmd=xreadgroup") == 2
			})
		case 1:
			_, _ = server.Process.Kill(), server.Wait()
			server = s.serveAt(address)
		case 2:
			s.from.Crash()
			s.redis = redistest.Dial(t, s.from.Address)
		}
	}
	s.shell(s.ingest + " || true") // it may be the one to meet a bad entry
	for _, process := range followers {
		_, _ = process.Process.Signal(syscall.SIGTERM), process.Wait()
	}
	s.wantTotals(rounds*perRound, 2*rounds, 0)
	s.want(fmt.Sprintf("throng count 'count(e) = %d'", rounds*perRound/users), fmt.Sprint(users))
	if aside, pending := s.redis.Must("HLEN", "s:throng:rejected"), s.redis.Must("XPENDING", "s", "throng").([]any)[0]; aside != int64(2*rounds) || pending != int64(0) {
		t.Errorf("%d entries are set aside, and %d pending", aside, pending)
	}
}

func (s streamed) serveAt(address string) *exec.Cmd {
	server := s.command("throng", "serve", "--json", "--listen", address, "--http", "off")
	stdout, err := server.StdoutPipe()
	check(s.t, err)
	check(s.t, server.Start())
	s.t.Cleanup(func() { _ = server.Wait() })
	_, err = stdout.Read(make([]byte, 1)) // it is ready
	check(s.t, err)
	return server
}

// awaitDelivery returns once a follower is busy with the stream, or has read up to an ID.
func (s streamed) awaitDelivery(last []byte) {
	s.await(func() bool {
		group, err := source.Fields(s.redis.Must("XINFO", "GROUPS", "s").([]any)[0], nil)
		check(s.t, err)
		return group["pending"].(int64) > 0 || string(group["last-delivered-id"].([]byte)) == string(last)
	})
}

func (s streamed) await(done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatal("the followers have stopped")
		}
	}
}
