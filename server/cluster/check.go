package cluster

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/throngdb/throng/engine"
)

// compareReplicas compares the node's checksum with those of its shard's other
// replicas, once in a lease if anything has changed. Nothing tells which of two
// that differ is right, so both stop.
func (n *Node) compareReplicas() error {
	for compared := map[*peer]uint64{}; n.pause(n.ctx, n.charter.Lease); {
		before, version := compared, n.replica.Version()
		compared = map[*peer]uint64{}
		for _, p := range n.roster.view.Load().replicas(n.options.Shard, 0) {
			if compared[p] = before[p]; before[p] == version || p.name < n.name {
				continue
			}
			own, err := n.checksum(n.ctx, version)
			if err != nil {
				break
			}
			if theirs, err := n.ask(n.ctx, p, checksumQuestion, version, own); err == nil && !bytes.Equal(own, theirs) {
				return n.diverged(version)
			} else if err == nil {
				compared[p] = version
			}
		}
	}
	return nil
}

func (n *Node) checksum(ctx context.Context, version uint64) ([]byte, error) {
	sum, err := n.replica.Checksum(ctx, version, false)
	return binary.LittleEndian.AppendUint64(nil, sum), err
}

func (n *Node) compareHere(ctx context.Context, version uint64, theirs []byte) ([]byte, error) {
	own, err := n.checksum(ctx, version)
	if err == nil && !bytes.Equal(own, theirs) {
		go func() {
			n.pause(n.ctx, pulse) // for the answer to leave
			n.stop(n.diverged(version))
		}()
	}
	return own, err
}

func (n *Node) diverged(version uint64) error {
	return fmt.Errorf("the replicas of shard %d/%d differ at version %d; start them with empty directories, to load the shard from NATS again",
		n.options.Shard, n.options.Shards, version)
}

// checked is what one node has found.
type checked struct {
	engine.Checked
	Checksum uint64
}

func (n *Node) checkHere(ctx context.Context, version uint64) (_ []byte, err error) {
	var c checked
	if c.Checksum, err = n.replica.Checksum(ctx, version, true); err != nil && !errors.Is(err, engine.ErrDamaged) {
		return nil, err
	}
	if c.Checked, err = n.db.Check(ctx); err != nil {
		return nil, err
	}
	return json.Marshal(c)
}

// Check has every node check its data, and compares all positions of each shard's replicas.
func (n *Node) Check(ctx context.Context) (engine.Checked, error) {
	all := engine.Checked{Version: n.replica.Version()}
	nodes := append(slices.Clip(n.roster.view.Load().peers), &peer{name: n.name, shard: n.options.Shard})
	results := make([]checked, len(nodes))
	var group errgroup.Group
	for i, p := range nodes {
		group.Go(func() (err error) {
			var data []byte
			if p.name == n.name {
				data, err = n.checkHere(ctx, all.Version)
			} else if data, err = n.askPatiently(ctx, p, checkQuestion, all.Version); errors.Is(err, errSilent) {
				err = unavailable("node %s of shard %d/%d does not answer", p.name, p.shard, n.options.Shards)
			}
			if err != nil {
				return err
			}
			return json.Unmarshal(data, &results[i])
		})
	}
	if err := group.Wait(); err != nil {
		return all, err
	}
	first := map[int]int{} // from a shard to one of its nodes
	for i, c := range results {
		p := nodes[i]
		all.Records, all.Objects, all.Bytes = all.Records+c.Records, all.Objects+c.Objects, all.Bytes+c.Bytes
		if other, ok := first[p.shard]; !ok {
			first[p.shard] = i
		} else if c.Checksum != results[other].Checksum {
			c.Problems = append(c.Problems, "its data differs from that of node "+nodes[other].name)
		}
		for _, problem := range c.Problems {
			all.Problems = append(all.Problems, fmt.Sprintf("node %s of shard %d/%d: %s", p.name, p.shard, n.options.Shards, problem))
		}
	}
	for shard := 1; shard <= n.options.Shards; shard++ {
		if _, ok := first[shard]; !ok {
			return all, n.missing(shard)
		}
	}
	return all, nil
}
