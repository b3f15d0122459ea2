package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/throngdb/throng/engine"
)

// receiver applies the deltas that appear in a directory, as an upload job would.
type receiver struct {
	t     *testing.T
	dir   string
	holds map[string]bool
}

// collect applies and deletes whatever is there, oldest first.
func (r *receiver) collect() {
	paths, err := filepath.Glob(filepath.Join(r.dir, "delta*.csv"))
	check(r.t, err)
	written := map[string]time.Time{}
	for _, path := range paths {
		info, err := os.Stat(path)
		check(r.t, err)
		written[path] = info.ModTime()
	}
	slices.SortStableFunc(paths, func(a, b string) int { return written[a].Compare(written[b]) })
	for _, path := range paths {
		text, err := os.ReadFile(path)
		check(r.t, err)
		for _, line := range strings.Fields(string(text))[1:] {
			if key, change, _ := strings.Cut(line, ","); change == "exited" || strings.Contains(filepath.Base(path), ".remove.") {
				delete(r.holds, key)
			} else {
				r.holds[key] = true
			}
		}
		check(r.t, os.Remove(path))
	}
}

// write changes the database while no command runs, without the cost of starting one.
func (w workspace) write(changes ...engine.Change) {
	db, err := engine.Open(filepath.Join(w.dir, "db"), engine.Options{})
	check(w.t, err)
	_, err = db.Write(w.t.Context(), changes...)
	check(w.t, errors.Join(err, db.Close()))
}

// killSoon kills an export at a random moment of its run or, more often, within
// moments of its first file's appearing, which is where the narrow gaps are.
func killSoon(cmd *exec.Cmd, random *rand.Rand, usual time.Duration, pattern string) {
	if random.IntN(3) == 0 {
		time.Sleep(time.Duration(random.Float64() * float64(usual)))
	} else {
		for start := time.Now(); time.Since(start) < 5*usual; time.Sleep(20 * time.Microsecond) {
			if found, _ := filepath.Glob(pattern); len(found) > 0 {
				break
			}
		}
		time.Sleep(time.Duration(random.IntN(2) * random.IntN(int(time.Millisecond))))
	}
	_ = cmd.Process.Kill() // It may have finished.
}

func TestKilledChangesReplayToTheSegment(t *testing.T) {
	t.Parallel()
	for name, options := range map[string][]string{"ids": nil, "addresses": {"--format", "meta", "--email", "email"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			killChanges(t, options)
		})
	}
}

func killChanges(t *testing.T, options []string) {
	const users, rounds = 12, 24
	w, random := newWorkspace(t), rand.New(rand.NewPCG(4, uint64(len(options))))
	out := &receiver{t, w.dir, map[string]bool{}}
	w.shell("throng add --create t 0; throng set --create 0 email=0@example.com")
	members, emails := map[int]bool{0: true}, map[int]string{0: "0@example.com"}
	export := func(file string) *exec.Cmd {
		cmd := w.command("throng", append([]string{"export", "t", "--changes", "feed", "--max-rows", "2", "-o", file}, options...)...)
		check(t, cmd.Start())
		return cmd
	}
	// Few users and fewer addresses make for quick returns and much sharing.
	change := func() {
		add, remove := engine.Add{Tag: "t"}, engine.Remove{Tag: "t"}
		for user := 1; user < users; user++ {
			if members[user] = members[user] != (random.IntN(3) == 0); members[user] {
				add.IDs = append(add.IDs, strconv.Itoa(user))
			} else {
				remove.IDs = append(remove.IDs, strconv.Itoa(user))
			}
		}
		user := random.IntN(users)
		if emails[user] = fmt.Sprint(random.IntN(6), "@example.com"); random.IntN(6) == 0 {
			emails[user] = ""
		}
		w.write(add, remove, engine.Set{ID: strconv.Itoa(user), Attribute: "email", Value: emails[user]})
	}

	var usual time.Duration
	for round := range rounds {
		change()
		if round%4 != 0 && round < rounds-1 {
			cmd := export("delta.csv")
			killSoon(cmd, random, usual, filepath.Join(w.dir, "delta*.csv"))
			_ = cmd.Wait() // It fails if the kill was in time.
			out.collect()
			continue
		}
		start, runs := time.Now(), []*exec.Cmd{export("delta-a.csv")}
		if round%8 == 4 {
			runs = append(runs, export("delta-b.csv"))
		}
		for _, cmd := range runs {
			check(t, cmd.Wait())
		}
		usual = time.Since(start)
		out.collect()
		want := map[string]bool{}
		for user, in := range members {
			if in && options == nil {
				want[strconv.Itoa(user)] = true
			} else if in && emails[user] != "" {
				want[fmt.Sprintf("%x", sha256.Sum256([]byte(emails[user])))] = true
			}
		}
		if !maps.Equal(out.holds, want) {
			t.Fatalf("after round %d, the receiver holds %v, want %v", round, out.holds, want)
		}
	}
}
