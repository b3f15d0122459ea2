package engine

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// OpenCluster is set by a test outside the package, which may import the cluster.
// It starts the nodes of three shards, and returns what restarts one of them and
// returns its database. With wipe, the node starts from nothing.
var OpenCluster func(*testing.T) (dbs []*DB, restart func(node int, wipe bool) *DB)

// TestThreeShardsAgreeWithTheModel plays the model's script on a cluster, and
// takes each step to any of its nodes.
func TestThreeShardsAgreeWithTheModel(t *testing.T) {
	steps := 14
	if *seeds > 1 {
		steps = 42
	}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := newModel(seed)
			m.inCluster = true
			m.writeScript(steps)
			r := &trial{T: t, Rand: rand.New(rand.NewPCG(seed, 0)), reached: map[blockShape]bool{}}
			r.nodes, r.restartNode = OpenCluster(t)
			for _, step := range m.script {
				r.db = r.nodes[r.IntN(len(r.nodes))]
				must(t, r.db.Sync(t.Context()))
				step(r)
			}
			r.compareWithItsBackup()
		})
	}
}

func (r *trial) askCluster(q question) {
	s, err := r.db.Current().Segment(q.Query)
	must(r, err)
	count, err := s.Count(r.Context())
	if must(r, err); count != q.count {
		r.Fatalf("%.600s as of %s: counted %d, want %d", q.Expression, q.AsOf, count, q.count)
	}
	r.checkMembers(q, s)
}

// compareWithItsBackup moves the data to one machine, and that one's backup into
// the cluster again. All three must list the same users and values.
func (r *trial) compareWithItsBackup() {
	contents := func(db *DB) (all []string) {
		must(r, db.Sync(r.Context()))
		v := db.Current()
		for info := range v.Names("") {
			_, err := v.Tally(r.Context(), &info)
			must(r, err)
			all = append(all, fmt.Sprint(info.Name, info.Kind, info.Users, info.FirstDay, info.LastDay))
			b, err := segmentOf(r, v, "all()").Breakdown(r.Context(), BreakdownOptions{By: info.Name})
			must(r, err)
			if all = append(all, fmt.Sprint(b.Groups, b.Missing, b.Distinct, b.Summary)); info.Kind.IsAttribute() {
				selection, err := segmentOf(r, v, "all()").Select(info.Name)
				must(r, err)
				all = append(all, fmt.Sprint(selection.Columns()))
				must(r, selection.EachRows(r.Context(), func(rows Rows) error {
					for i, id := range rows.Strings() {
						all = append(all, id+" "+rows.Values[0][i])
					}
					return nil
				}))
			}
		}
		return all
	}
	want, single := contents(r.db), openWith(r)
	for _, move := range [][2]*DB{{r.db, single}, {single, r.db}} {
		var backup bytes.Buffer
		must(r, move[0].Current().Backup(r.Context(), &backup))
		_, err := move[1].Restore(r.Context(), &backup, true)
		must(r, err)
		if wantSound(r, move[1]); !slices.Equal(contents(move[1]), want) {
			r.Fatal("a restored backup differs from the cluster")
		}
	}
}
