package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/gomodule/redigo/redis"

	"github.com/throngdb/throng/server/cluster/clustertest"
)

// tryCluster starts a local one, and returns the addresses of its nodes.
func (w workspace) tryCluster(args ...string) (addresses []string) {
	cmd := w.command("throng", append([]string{"cluster", "try", "--json", "--listen", "127.0.0.1:0"}, args...)...)
	cmd.Env = append(cmd.Env, "PATH="+filepath.Dir(clustertest.Program(w.t))+":"+os.Getenv("PATH"))
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	stdout, err := cmd.StdoutPipe()
	check(w.t, err)
	check(w.t, cmd.Start())
	w.t.Cleanup(func() { _ = cmd.Wait() })
	var started struct{ Nodes []struct{ Address string } }
	check(w.t, json.NewDecoder(stdout).Decode(&started))
	for _, n := range started.Nodes {
		addresses = append(addresses, n.Address)
	}
	return addresses
}

// spreadFiles returns files about users on every shard. Some values and days
// occur on one shard only.
func spreadFiles() map[string]string {
	random := rand.New(rand.NewPCG(1, 2))
	people, buys := []string{"id,email,plan,score,big,born,lat,lon,rare,yes"}, []string{"id,day,amount,kind"}
	for i := range 3000 {
		id, rare := fmt.Sprint(i%5<<20+i*7), ""
		if i%10 == 9 {
			id = fmt.Sprint("user-", i)
		} else if i%5 == 1 {
			rare = fmt.Sprint(i, ".125")
		}
		people = append(people, fmt.Sprintf("%s,p%d@example.com,%s,%d,%d.%d,19%d-0%d-11,%.4f,%.4f,%s,%s", id, i, []string{"gold", "Gold", "free", "=x"}[random.IntN(4)],
			random.IntN(9), random.Int64N(1e12)-1e11, random.IntN(100), 70+random.IntN(30), 1+random.IntN(9), 50+random.Float64()*float64(i%5), 13*random.Float64(), rare, []string{"yes", "no"}[i%2]))
		for range random.IntN(3) {
			buys = append(buys, fmt.Sprintf("%s,2026-03-%02d,%d,%s", id, 1+random.IntN(20)+i%5, random.IntN(50), []string{"hat", "shoe"}[random.IntN(2)]))
		}
	}
	return map[string]string{"people.csv": strings.Join(people, "\n"), "buys.csv": strings.Join(buys, "\n")}
}

// Each of these lines must print the same, and fail or not, on both.
const spreadSession = `
throng import people.csv --id id --location home=lat,lon
throng import buys.csv --id id --event buy --time day --amount amount --by kind
throng import buys.csv --id id --event buy --time day --append
throng ids 'score > 2' | throng import - --tag mail
throng ids 'mail AND born < 1980-01-01' | throng import - --tag mail --replace
seq 1048576 1048800 | throng import - --tag few; seq 2 | throng import - --tag few --replace
printf 'id,plan\nnew-1,a\n2097153,b\n2097153,c\n' | throng import - --id id
throng add --create later new-2 new-1 3145728; throng ids later | sort
throng list | awk '{print $1, $2, $3}'
throng count mail 'NOT mail' 'rare > 100' 'buy IN LAST 2 DAYS' yes 'near(home, 51, 6, 200 km)' "users('user-9', 1048583)" --as-of 2026-03-24
throng count 'buy ON 2026-04-09'
throng count "rare = 'x'"
throng save asked yes; throng set 1048583 yes=maybe; throng count mail yes; throng save agreed yes; throng user 0 --as-of 2026-06-01
throng set 14 rare=soon
throng set 1048583 code= --create; throng set 2097166 code=7; throng set 0 code=seven
throng record buy 1048583 --time 2026-05-01 --amount 900000000000000000; throng record buy 0 --time 2026-05-01 --amount 0.5
throng count 'buy ON 2026-05-01' --as-of 2026-05-01
throng save best "plan = 'gold' OR email = 'p1@example.com'"; throng why 1048583 '@best AND NOT mail'; throng user user-19 --as-of 2026-06-01
for by in plan score big born home rare buy 'm*'; do throng breakdown mail --by "$by" --as-of 2026-03-30; done
throng overlap mail @best 'score = 1'; throng retention buy --as-of 2026-03-30
throng export mail --columns id,email,rare,born,home -o - | cksum
throng export mail --columns rare,big,born -o m.parquet; cksum m.parquet
throng export mail --sample 50 --seed s -o - | cksum
throng export mail --split a=30,b=70 --salt s -o arms.csv; cat arms*.csv | cksum
throng export mail @best --priority -o groups.csv; cat groups*.csv | cksum
throng export mail --format meta --email email -o - | cksum
throng export 'rare > 0' --format redis -o - | cksum; throng export mail --format roaring -o m.bin
throng export mail --changes crm -o - | cksum; throng remove mail $(throng ids mail --limit 400 2>/dev/null | tail -200)
throng erase 1048583 user-19 nobody $(throng ids mail | tail -3)
throng export mail --changes crm --columns plan -o - | cksum; throng export mail --changes crm --again -o - | cksum
throng list | awk '{print $1, $2, $3}'; throng count 'buy ON 2026-05-01' --as-of 2026-05-01
throng import people.csv --id id --columns email,plan; throng breakdown 'all()' --by email
throng retain buy 30; throng count buy
throng check >/dev/null 2>&1
`

func TestAClusterAnswersAsOneMachineDoes(t *testing.T) {
	t.Parallel()
	single, spread := newWorkspace(t), newWorkspace(t)
	_, address := single.serve()
	nodes := spread.tryCluster("--shards", "3", "--replicas", "1")
	for name, text := range spreadFiles() {
		for _, w := range []workspace{single, spread} {
			check(t, os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o600))
		}
	}
	run := func(w workspace, address, line string) string {
		cmd := w.command("sh", "-c", "("+line+") 2>&1 | sed -E 's/(in )?[0-9.]+ m?s\\b//; s/[Vv]ersion [0-9]+//'")
		cmd.Env = append(cmd.Env, "THRONG_SERVER="+address)
		output, err := cmd.Output()
		check(t, err)
		return string(output)
	}
	for i, line := range strings.Split(strings.TrimSpace(spreadSession), "\n") {
		got, want := run(spread, nodes[i%3], line), run(single, address, line)
		if got != want || strings.Contains(want, "--help' for usage") {
			t.Fatalf("%s\nprinted\n%s\nbut one machine printed\n%s", line, got, want)
		}
	}
	for line, want := range map[string]string{
		"throng cluster | awk '{print $1, $4}' | paste -sd,":                    "SHARD STATE,1/3 live,2/3 live,3/3 live\n",
		"throng adopt 'seen:{YYYYMMDD}' --event seen":                           "a cluster holds no Redis keys",
		"throng export mail --changes ads --format meta --email email -o a.csv": "a cluster exports changes by ID only",
	} {
		if got := run(spread, nodes[1], line); !strings.Contains(got, want) {
			t.Errorf("%s printed %q, want %q", line, got, want)
		}
	}
}

func TestRedisCommandsOnTagsAgreeWithOneMachine(t *testing.T) {
	t.Parallel()
	nats, single, spread := clustertest.StartServer(t, "always", ""), newWorkspace(t), newWorkspace(t)
	dial := func(w workspace, flags ...string) redis.Conn {
		_, at := w.start("off", append(flags, "--redis", "127.0.0.1:0"))
		conn, err := redis.Dial("tcp", at.Redis)
		check(t, err)
		t.Cleanup(func() { conn.Close() })
		return conn
	}
	one := dial(single)
	nodes := []redis.Conn{dial(spread, "--nats", nats.URL(), "--nats-monitor", nats.Monitor, "--shard", "1/2"), dial(newWorkspace(t), "--nats", nats.URL(), "--nats-synced", "--shard", "2/2")}
	for _, w := range []workspace{single, spread} {
		w.shell("throng add --create tag:0 1 5242881; throng add --create tag:text ann 7; throng adopt 'dau:*'; throng erase 1048577")
	}
	random := rand.New(rand.NewPCG(3, 4))
	key := func() string { return []string{"tag:0", "tag:1", "tag:2", "dau:1", "dau:2"}[random.IntN(5)] }
	offset := func() int { return random.IntN(4)<<20 + random.IntN(3) }
	for round := range 150 {
		var pipeline [][]any
		for range 1 + random.IntN(6) {
			pipeline = append(pipeline, [][]any{
				{"SETBIT", key(), offset(), 1}, {"SETBIT", key(), offset(), 1}, {"SETBIT", key(), offset(), random.IntN(3)},
				{"GETBIT", key(), offset()}, {"BITCOUNT", key()}, {"BITCOUNT", key()}, {"BITCOUNT", "tag:text"}, {"DEL", key(), "none"},
				{"BITOP", []string{"AND", "OR", "XOR", "DIFF", "DIFF1", "ANDOR", "ONE"}[random.IntN(7)], key(), key(), key()},
				{"BITOP", "NOT", key(), key()}, {"BITOP", "OR", key(), "tag:text"}, {"EXISTS", key(), key()}, {"DBSIZE"}, {"PING"}, {"GETBIT"},
				{"SEG.COUNT", key()}, {"SEG.COUNT", "all()"},
			}[random.IntN(17)])
		}
		if got, want := pipelined(t, nodes[round%2], pipeline), pipelined(t, one, pipeline); got != want {
			t.Fatalf("%v gave %s, but one machine gave %s", pipeline, got, want)
		}
	}
	refused := [][]any{{"GET", "tag:0"}, {"SETBIT", "plain", 1, 1}, {"BITCOUNT", "tag:0", 0, 1}, {"MULTI"}, {"SETBIT", "tag:new", 1, 1}, {"EXEC"}, {"EXISTS", "tag:new"}}
	want := `cannot run GET.*only a tag can be a key.*takes no range.* OK QUEUED .*cannot run EXEC.* 0]`
	if got := pipelined(t, nodes[0], refused); !regexp.MustCompile(want).MatchString(got) {
		t.Errorf("%v gave %s", refused, got)
	}
	_, err := redis.String(nodes[0].Do("INFO"))
	check(t, err)
	spread.shell("throng check")
}

func TestNodesWithOtherZoneFilesAgreeOnTheDay(t *testing.T) {
	nats, zones := clustertest.StartServer(t, "always", ""), t.TempDir()
	serve := func(shard string) (workspace, string) {
		w := newWorkspace(t)
		_, address := w.serve("--nats", nats.URL(), "--nats-monitor", nats.Monitor, "--shard", shard)
		return w, address
	}
	w, right := serve("1/2")
	// For the second node, Japan has moved to UTC.
	check(t, os.WriteFile(filepath.Join(zones, "Japan"), []byte("TZif"+strings.Repeat("\x00", 35)+"\x01\x00\x00\x00\x01"+strings.Repeat("\x00", 7)), 0o600))
	t.Setenv("ZONEINFO", zones)
	_, odd := serve("2/2")
	t.Setenv("ZONEINFO", "")
	w.want(`throng --server `+right+` config timezone Japan >/dev/null 2>&1
		for node in `+right+` `+odd+`; do
			export THRONG_SERVER=$node
			for id in 1 1048577; do throng record buy${node#*:} $id --create --time 2026-03-01T20:00:00Z; done >/dev/null 2>&1
			printf 'id,at\n1,2026-03-01T20:00:00Z\n1048577,2026-03-01T20:00:00Z\n' | throng import - --id id --event see${node#*:} --time at >/dev/null 2>&1
			throng count "buy${node#*:} ON 2026-03-02 OR see${node#*:} ON 2026-03-02" 2>/dev/null
			throng count "buy${node#*:} ON 2026-03-01 OR see${node#*:} ON 2026-03-01" 2>/dev/null
		done`, "2\n0\n0\n2")
}

func pipelined(t *testing.T, conn redis.Conn, commands [][]any) string {
	for _, command := range commands {
		check(t, conn.Send(command[0].(string), command[1:]...))
	}
	replies, err := conn.Do("")
	check(t, err)
	return fmt.Sprint(replies)
}
