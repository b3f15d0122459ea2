package migrate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gomodule/redigo/redis"
	"google.golang.org/grpc"

	"github.com/throngdb/throng/cmd/internal/source"
	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/keys"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/auth"
	"github.com/throngdb/throng/server/resp"
	"github.com/throngdb/throng/server/resp/redistest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// pair is a real Redis and a Throng, each with a client of the Redis protocol.
type pair struct {
	t             *testing.T
	redis, throng redistest.Client
	source        *source.Source
	target        throngv1.MigrationServiceClient
	db            *engine.DB

	// These run as a pass starts, and between the two readings of a large key.
	atPass  func(pass int)
	atLarge func()
}

func newPair(t *testing.T, flags ...string) *pair {
	t.Parallel()
	from, dir := redistest.Start(t, flags...), t.TempDir()
	db, err := engine.Open(dir, engine.Options{Create: true})
	check(t, err)
	accounts, err := auth.Open(dir)
	check(t, err)
	calls := server.New(db, server.Options{Accounts: accounts})
	commands := resp.New(calls)
	serve := func(run func(net.Listener) error) string {
		listener, err := auth.Door{Accounts: accounts}.Listen("127.0.0.1:0")
		check(t, err)
		go func() { _ = run(listener) }()
		return listener.Addr().String()
	}
	conn, err := grpc.NewClient(serve(calls.Serve), server.DialOptions()...)
	check(t, err)
	t.Cleanup(func() {
		check(t, errors.Join(conn.Close(), commands.Shutdown(context.Background())))
		calls.Shutdown(context.Background())
		check(t, db.Close())
	})
	p := &pair{t: t, db: db, redis: redistest.Dial(t, from.Address), throng: redistest.Dial(t, serve(commands.Serve)), atPass: func(int) {}, atLarge: func() {}}
	p.target = watchedTarget{throngv1.NewMigrationServiceClient(conn), p}
	// This user can do nothing but read.
	p.redis.Lines("ACL SETUSER reader on >secret ~* +@read")
	p.source, err = source.Parse("redis://reader:secret@"+from.Address, "")
	check(t, err)
	return p
}

type watchedTarget struct {
	throngv1.MigrationServiceClient
	pair *pair
}

func (w watchedTarget) CopyLargeKey(ctx context.Context, options ...grpc.CallOption) (throngv1.MigrationService_CopyLargeKeyClient, error) {
	w.pair.atLarge()
	return w.MigrationServiceClient.CopyLargeKey(ctx, options...)
}

// migrate compares the summary with one in which each reason is a part of the real one.
func (p *pair) migrate(m *Migration, want Summary) {
	p.t.Helper()
	if m.Source, m.Target = p.source, p.target; m.Pattern == "" {
		m.Pattern = "*"
	}
	m.Watch = func(pass int, _ *atomic.Int64) func() {
		p.atPass(pass)
		return func() {}
	}
	got, err := m.Run(p.t.Context())
	check(p.t, err)
	for i, f := range got.Failed {
		if i < len(want.Failed) && strings.Contains(f.Reason.Error(), want.Failed[i].Reason.Error()) {
			got.Failed[i].Reason = want.Failed[i].Reason
		}
	}
	if !reflect.DeepEqual(*got, want) {
		p.t.Fatalf("got  %+v\nwant %+v", *got, want)
	}
}

func failed(keysAndReasons ...string) (all []Failure) {
	for i := 0; i < len(keysAndReasons); i += 2 {
		all = append(all, Failure{keysAndReasons[i], errors.New(keysAndReasons[i+1])})
	}
	return all
}

func (p *pair) wantSameReply(command string, args ...any) {
	p.t.Helper()
	if got, want := p.throng.Must(command, args...), p.redis.Must(command, args...); !reflect.DeepEqual(got, want) {
		p.t.Errorf("%s %q is %.40v, want %.40v", command, args[:min(1, len(args))], got, want)
	}
}

func (p *pair) wantSameKeys() {
	p.t.Helper()
	p.wantSameReply("DBSIZE")
	names, err := redis.ByteSlices(p.redis.Do("KEYS", "*"))
	check(p.t, err)
	for _, name := range names {
		if p.wantSameReply("PEXPIRETIME", name); p.redis.Must("TYPE", name) == "zset" {
			p.wantSameReply("ZRANGE", name, 0, -1, "WITHSCORES")
		} else {
			p.wantSameReply("GET", name)
		}
	}
}

func (p *pair) want(want any, command string, args ...any) {
	p.t.Helper()
	if got := p.throng.Must(command, args...); fmt.Sprint(got) != fmt.Sprint(want) {
		p.t.Errorf("%s %q is %.40v, want %v", command, args, got, want)
	}
}

func TestValuesOfEverySizeArriveWithTheirExpiry(t *testing.T) {
	p, random := newPair(t), rand.NewChaCha8([32]byte{1})
	rng, count := rand.New(random), uint64(0)
	add := func(command string, args ...any) {
		name := fmt.Sprint("\xff\x00 ", count)
		if p.redis.Must(command, append([]any{name}, args...)...); rng.IntN(2) == 0 {
			p.redis.Must("PEXPIRE", name, 3_600_000+rng.IntN(1000))
		}
		count++
	}
	for _, size := range []int{0, 1, glanceBytes, glanceBytes + 1, pieceBytes, pieceBytes + 1, 2 * pieceBytes, 5*pieceBytes - 3} {
		data := make([]byte, size)
		add("SET", data)
		_, _ = random.Read(data)
		add("SET", data)
	}
	for _, size := range []int{1, pieceMembers, pieceMembers + 1, 2 * pieceMembers} {
		var places, elements []any
		for i := range size {
			places, elements = append(places, rng.IntN(361)-180, rng.IntN(80), i), append(elements, i)
		}
		add("GEOADD", places...)
		add("PFADD", elements...)
	}
	p.migrate(&Migration{DryRun: true}, Summary{Copied: count})
	p.want(0, "DBSIZE")
	p.migrate(&Migration{}, Summary{Copied: count})
	p.wantSameKeys()
	p.wantSameReply("PFCOUNT", fmt.Sprint("\xff\x00 ", count-1))
	p.atLarge = func() { t.Error("a key that is there already was sent again") }
	p.migrate(&Migration{}, Summary{Unchanged: count})
}

func TestAdoptedKeysBecomeTagsWithKnownUsers(t *testing.T) {
	p := newPair(t)
	p.redis.Lines("SETBIT tag:a 7 1\nSETBIT tag:b 9 1\nSETBIT tag:b 30000000 1\nSETBIT perm 11 1\nPFADD tag:visits x\nSET other 1")
	p.migrate(&Migration{Pattern: "[tp]*"}, Summary{Copied: 4})
	p.want(3, "SEG.COUNT", "all()")
	p.want(2, "SEG.COUNT", "NOT tag:a")
}

func TestKeysWithErasedUsersArriveWithoutThem(t *testing.T) {
	p := newPair(t)
	_, err := p.db.Erase(t.Context(), []string{"7", "ann"})
	check(t, err)
	check(t, p.db.UpdateKeys(func(tx *keys.Tx) {
		if _, err := tx.Adopt(keys.Adoption{Pattern: "riders", Kind: engine.LocationAttribute, Name: "position"}); err != nil {
			t.Error(err)
		}
	}))
	p.redis.Lines("SETBIT tag:a 7 1\nSETBIT tag:a 8 1\nSETBIT tag:large 7 1\nSETBIT tag:large 9000000 1\nGEOADD riders 13 52 ann 14 53 bob")
	p.atPass = func(pass int) {
		if pass == 2 {
			p.redis.Lines("SETBIT tag:a 9 1\nSETBIT tag:large 9 1")
		}
	}
	p.migrate(&Migration{}, Summary{Copied: 3})
	p.want(4, "SEG.COUNT", "all()")
	p.migrate(&Migration{Replace: true}, Summary{Unchanged: 3})
	p.throng.Lines("SETBIT tag:large 10 1")
	p.migrate(&Migration{DryRun: true}, Summary{Unchanged: 2, Failed: failed("tag:large", "--replace")})
}

func TestWhatCannotBeTakenIsListed(t *testing.T) {
	p := newPair(t)
	p.redis.Lines("RPUSH a 1\nHSET b f 1\nSADD c 1\nXADD d * f 1\nZADD e 10 ann 1767225600000 bob\nZADD f 0.5 ann\nZADD g -inf ann\nSET h 1")
	for i := range pieceMembers + 1 {
		check(t, p.redis.Send("ZADD", "i", i, i))
	}
	long := strings.Repeat("z", 70_000)
	p.redis.Must("SET", long, 1)
	p.migrate(&Migration{}, Summary{Copied: 1, Failed: failed(
		"a", "list", "b", "hash", "c", "set", "d", "stream", "e", "too small", "f", "0.5", "g", "-Inf", "i", "too small", long, "limit")})
	p.want(1, "DBSIZE")

	p.redis.Lines("ACL SETUSER reader resetkeys ~h")
	p.migrate(&Migration{Pattern: "[gh]"}, Summary{Unchanged: 1, Failed: failed("g", "NOPERM")})
}

func TestThrongsOwnDataIsReplacedOnlyOnRequest(t *testing.T) {
	p := newPair(t)
	p.redis.Lines("SET a new\nSET b same\nSETBIT c 9000000 1\nGEOADD d 13 52 ann")
	p.throng.Lines("SET a old\nSET b same EX 1000\nGEOADD c 13 52 ann\nGEOADD d 14 53 bob\nSET own 1")
	p.migrate(&Migration{}, Summary{Extra: []string{"own"}, Failed: failed("a", "--replace", "b", "--replace", "c", "--replace", "d", "--replace")})
	p.want([]byte("old"), "GET", "a")
	p.migrate(&Migration{Replace: true}, Summary{Replaced: 4, Extra: []string{"own"}})
	p.throng.Lines("DEL own")
	p.wantSameKeys()
}

func TestChangesDuringTheCopyAreFollowed(t *testing.T) {
	p := newPair(t)
	p.redis.Lines("SET changed 1\nSET deleted 1\nSET expired 1\nSET prolonged 1 EX 1000\nSET retyped 1\nSETBIT large 9000000 1")
	p.atPass = func(pass int) {
		if pass == 2 {
			p.redis.Lines("INCR changed\nDEL deleted retyped\nPEXPIREAT expired 1\nPERSIST prolonged\nGEOADD retyped 1 2 x\nSETBIT large 5 1\nSET new 1")
		}
	}
	p.migrate(&Migration{}, Summary{Copied: 5, Vanished: 2})
	p.wantSameKeys()

	p.atPass = func(pass int) {
		if p.redis.Lines("INCR hot\nINCR shared"); pass == 2 {
			p.throng.Lines("SET shared mine")
		}
	}
	p.migrate(&Migration{}, Summary{Unchanged: 5, Failed: failed("hot", "keeps changing", "shared", "--replace")})
	p.want([]byte("mine"), "GET", "shared")
}

func TestALargeKeyIsNeverShownInPart(t *testing.T) {
	p, round := newPair(t), byte(0)
	p.atLarge = func() {
		round++
		p.redis.Must("SET", "large", bytes.Repeat([]byte{round}, 3*pieceBytes))
	}
	p.atLarge()
	p.migrate(&Migration{}, Summary{Failed: failed("large", "keeps changing")})
	p.atLarge = func() { p.redis.Lines("PEXPIREAT large 1") }
	p.migrate(&Migration{}, Summary{})
	p.want(0, "DBSIZE")
}

func TestARedisThatOnlyTellsTheTimeLeft(t *testing.T) {
	p := newPair(t, "--rename-command", "PEXPIRETIME", "", "--rename-command", "HELLO", "")
	p.redis.Lines("SET a 1 EX 3600\nSET b 1\nACL SETUSER reader +info")
	p.migrate(&Migration{}, Summary{Copied: 2})
	p.want(-1, "TTL", "b")
	if left := p.throng.Must("TTL", "a").(int64); left < 3000 || left > 3610 {
		t.Errorf("the key has %d seconds left", left)
	}
}
