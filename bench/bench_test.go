package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/throngdb/throng/engine"
)

// A suite fails when any two answers differ, so running one checks agreement.
func TestSuitesAgree(t *testing.T) {
	for name, want := range map[string]string{
		"reference": `Absent from "best library / Throng": CRoaring.`,
		"real":      "| sample union",
		"pages":     "| middle",
		"shapes":    "| fresh writes",
		"planner":   "| fresh writes",
		"window":    "| month",
		"breadth":   "| write one user",
		"files":     "| Import 80000 pairs",
	} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			b := &bench{users: 200_000, rounds: 1, scale: 2, seed: 1, realDir: sampleSets(t), without: []string{"grpc", "croaring", "redis", "clickhouse"}, out: &out}
			if err := b.run(t.Context(), []string{name}); err != nil {
				t.Fatal(err)
			}
			if !strings.Contains(out.String(), want) {
				t.Errorf("the report lacks %q:\n%s", want, &out)
			}
		})
	}
}

func TestClickHouseAgrees(t *testing.T) {
	b := benchWith(t, "clickhouse", clickHouse)
	var out strings.Builder
	b.out = &out
	check(t, campaignsSuite(t.Context(), b))
	check(t, filesSuite(t.Context(), b))
	if strings.Count(out.String(), againstClickHouse.title) != 5 || strings.Contains(out.String(), "Absent") {
		t.Errorf("ClickHouse is not in all five races:\n%s", &out)
	}
}

func TestMissingPeersGetAdvice(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("CONDA_PREFIX", "")
	var out strings.Builder
	b := &bench{dir: t.TempDir(), out: &out}
	b.findPeers(t.Context())
	for _, want := range []string{"conda-forge redis-server", "conda-forge croaring", "npm install"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the report lacks %q:\n%s", want, &out)
		}
	}
}

// replay returns a run that takes the given seconds, one after another.
func replay(answer uint64, seconds ...time.Duration) run {
	return func() (uint64, time.Duration, error) {
		next := seconds[0]
		seconds = seconds[1:]
		return answer, next * time.Second, nil
	}
}

func TestRaceTakesBestMedianAfterWarmUp(t *testing.T) {
	var r race
	r.enter("q", inProcess, replay(7, 99, 2, 50, 1))
	r.enter("q", goRoaring, replay(7, 1, 1, 9, 9), replay(7, 99, 6, 7, 5))
	if err := r.measure(t.Context(), 3); err != nil {
		t.Fatal(err)
	}
	if got := r.ratio(ratio{peers: []string{goRoaring, cRoaring}, throng: inProcess})("q"); got != 3 {
		t.Errorf("ratio = %v, want 6/2", got)
	}
}

func TestRaceRetiresSlowEntries(t *testing.T) {
	r := race{patience: 10 * time.Second}
	r.enter("q", inProcess, replay(7, 99, 1, 1, 2, 2, 2))
	r.enter("q", clickHouse, replay(7, 99, 6, 9, 8))
	check(t, r.measure(t.Context(), 5))
	if got := r.ratio(againstClickHouse)("q"); got != 4 {
		t.Errorf("ratio = %v, want 8/2", got)
	}
}

func TestRaceFailsOnMismatch(t *testing.T) {
	var r race
	r.enter("q", inProcess, replay(7, 1, 1))
	r.enter("q", goRoaring, replay(7, 1, 1), replay(8, 9, 9))
	if err := r.measure(t.Context(), 1); err == nil || !strings.Contains(err.Error(), "Go roaring gives 8") {
		t.Errorf("error = %v, want one that names the odd answer", err)
	}
}

// sampleSets writes a zip in the form of the real data sets.
func sampleSets(t *testing.T) (dir string) {
	t.Helper()
	var data bytes.Buffer
	archive, random := zip.NewWriter(&data), rand.New(rand.NewPCG(1, 2))
	for i := range 12 {
		file, err := archive.Create(fmt.Sprintf("sample.csv%d.txt", i))
		if err != nil {
			t.Fatal(err)
		}
		ids := engine.IDs{Integers: scattered(random, 150_000).ToArray()}
		if _, err := fmt.Fprintln(file, strings.Join(ids.Strings(), ",")); err != nil {
			t.Fatal(err)
		}
	}
	dir = t.TempDir()
	if err := errors.Join(archive.Close(), os.WriteFile(filepath.Join(dir, "sample.zip"), data.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return dir
}
