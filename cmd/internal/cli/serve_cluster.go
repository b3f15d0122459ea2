package cli

import (
	"context"
	"log/slog"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/throngdb/throng/cmd/internal/sharing"
	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server/auth"
	"github.com/throngdb/throng/server/cluster"
)

// clusterSettings holds the flags that make a server a node of a cluster.
type clusterSettings struct {
	cluster.Options
	shard string
}

func (s *clusterSettings) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.URL, "nats", "", "be a node of the cluster on the NATS servers at these `URLs`, with commas between them")
	flags.StringVar(&s.shard, "shard", "", "the node's shard, as `I/N`: number I, from 1, of N")
	flags.StringVar(&s.Name, "cluster", "", "the cluster's `name`, if several share a NATS account (default throng)")
	flags.StringVar(&s.Credentials, "nats-creds", "", "the NATS credentials `file`")
	flags.StringVar(&s.CA, "nats-ca", "", "trust the certificates in this PEM `file` for NATS, in place of the system's")
	flags.StringVar(&s.PeerListen, "peer-listen", "", "the `address` for calls from other nodes (default a free port where the node reaches NATS from)")
	flags.StringVar(&s.PeerAddress, "peer-address", "", "the `address` at which other nodes reach that one, if it is another")
	flags.StringSliceVar(&s.Monitors, "nats-monitor", nil, "the `URLs` of the NATS servers' HTTP monitoring, to refuse any that does not sync each write")
	flags.BoolVar(&s.Synced, "nats-synced", false, "take it on trust, without --nats-monitor, that every NATS server has sync_interval: always")
}

func (s *clusterSettings) check() error {
	if s.URL == "" {
		if s.shard+s.Name+s.Credentials+s.CA+s.PeerListen+s.PeerAddress != "" || len(s.Monitors) > 0 || s.Synced {
			return usagef("--shard, --cluster and the options for NATS and peers apply only with --nats")
		}
		return nil
	}
	shard, shards, _ := strings.Cut(s.shard, "/")
	s.Shard, _ = strconv.Atoi(shard)
	if s.Shards, _ = strconv.Atoi(shards); s.Shard < 1 || s.Shard > s.Shards || s.Shards > cluster.MaxShards {
		return usagef("--nats needs --shard I/N, such as 2/4 for the second of four shards; there can be %d", cluster.MaxShards)
	}
	return nil
}

// connectCluster has the directory opened as a node's, and the door go by the
// cluster's accounts. It returns nil without --nats.
func (a *app) connectCluster(ctx context.Context, s *clusterSettings, options *sharing.Options, door *auth.Door) (*cluster.Node, error) {
	if err := s.check(); err != nil || s.URL == "" {
		return nil, err
	}
	s.Log, s.Returning = slog.Default(), engine.HoldsShard(a.dir)
	node, err := cluster.Connect(ctx, s.Options)
	if err != nil {
		return nil, err
	}
	a.atExit(func(context.Context) error {
		node.Close()
		return nil
	})
	options.Engine.Shard, options.Serving.Node = node.Shard(), node
	shared := auth.None()
	found, err := node.LoadAccounts(ctx, shared)
	if found {
		door.Accounts = shared
	}
	return node, err
}
