package resp_test

import (
	"fmt"
	"net"
	"os/exec"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/throngdb/throng/server/resp/frame"
	"github.com/throngdb/throng/server/resp/redistest"
)

func output(t *testing.T, input string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), redistest.Program(t, command[0]), command[1:]...)
	cmd.Stdin = strings.NewReader(input)
	text, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, text)
	}
	return string(text)
}

func TestRedisCLI(t *testing.T) {
	t.Parallel()
	host, port, _ := net.SplitHostPort(startThrong(t).address)
	var load frame.Replies
	for i := range 50_000 {
		load.Texts("SETBIT", "tag:t", fmt.Sprint(i*3), "1")
	}
	for _, use := range [][3]string{
		{"--pipe", string(load.Bytes), "errors: 0, replies: 50000\n"},
		{"-3", "BITCOUNT tag:t\nSEG.COUNT tag:t\n", "50000\n50000\n"},
		{"--scan", "", "tag:t\n"},
	} {
		if got := output(t, use[1], "redis-cli", "-h", host, "-p", port, use[0]); !strings.HasSuffix(got, use[2]) {
			t.Errorf("redis-cli %s prints %q, want %q", use[0], got, use[2])
		}
	}
}

func TestGoRedis(t *testing.T) {
	t.Parallel()
	ctx, c := t.Context(), redis.NewClient(&redis.Options{Addr: startThrong(t).address})
	defer c.Close()
	_, err := c.Pipelined(ctx, func(p redis.Pipeliner) error {
		p.SetBit(ctx, "tag:a", 1, 1)
		p.PFAdd(ctx, "visitors", "x", "y")
		p.GeoAdd(ctx, "cities", &redis.GeoLocation{Name: "Berlin", Longitude: 13.4, Latitude: 52.5})
		return nil
	})
	check(t, err)
	check(t, c.Watch(ctx, func(tx *redis.Tx) error {
		_, err := tx.TxPipelined(ctx, func(p redis.Pipeliner) error { return p.BitOpNot(ctx, "b", "tag:a").Err() })
		return err
	}, "tag:a"))
	got := fmt.Sprintf("%v %v %v %v %.1f %v", c.BitCount(ctx, "b", nil).Val(), c.PFCount(ctx, "visitors").Val(), c.Do(ctx, "SEG.COUNT", "tag:a").Val(),
		c.Get(ctx, "none").Err(), c.GeoPos(ctx, "cities", "Berlin").Val()[0].Latitude, c.Command(ctx).Val()["getbit"].ReadOnly)
	if want := "7 2 1 redis: nil 52.5 true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNodeClients(t *testing.T) {
	t.Parallel()
	for _, library := range []string{"redis", "ioredis"} {
		t.Run(library, func(t *testing.T) {
			if exec.Command(redistest.Program(t, "node"), "--eval", "require.resolve('"+library+"')").Run() != nil {
				redistest.Lacking(t, "npm's "+library+", in NODE_PATH,")
			}
			got := output(t, "", "node", "testdata/client.js", library, "redis://"+startThrong(t).address)
			if want := `[[0,1,7],1,2,null,["Berlin"]]` + "\n"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}
