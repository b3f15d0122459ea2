package server

import (
	"context"

	"google.golang.org/grpc"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/cluster"
)

// callInCluster brings the node up to date for a unary call that needs it.
func callInCluster(ctx context.Context, node *cluster.Node, m *method, request any, handler grpc.UnaryHandler) (reply any, err error) {
	switch {
	case m.isQuery():
		err = node.Read(ctx, func(ctx context.Context) (err error) {
			reply, err = handler(ctx, request)
			return err
		})
		return reply, err
	case m.name == "Write": // which finds its place in the log
	case m.name == "GetCluster": // which matters most when nothing else can be answered
	default:
		if err := node.Sync(ctx); err != nil {
			return nil, err
		}
	}
	return handler(ctx, request)
}

type clusterService struct {
	throngv1.UnimplementedClusterServiceServer
	node *cluster.Node // nil on a single machine
}

func (s *clusterService) GetCluster(ctx context.Context, _ *throngv1.GetClusterRequest) (*throngv1.GetClusterResponse, error) {
	if s.node == nil {
		return nil, invalidf("this database is on a single machine; a cluster's nodes are started with serve --nats")
	}
	status := s.node.Status(ctx)
	reply := &throngv1.GetClusterResponse{Name: status.Name, Shards: uint32(status.Shards)}
	for _, n := range status.Nodes {
		reply.Nodes = append(reply.Nodes, &throngv1.ClusterNode{
			Name: n.Name, Address: n.Address, Shard: uint32(n.Shard), Live: n.Live, Version: n.Version, Users: n.Users, Lag: n.Lag, Bytes: n.Bytes,
		})
	}
	if log := status.Log; log != nil {
		reply.Log = &throngv1.ClusterLog{Entries: log.Entries, Bytes: log.Bytes, Copies: uint32(log.Copies)}
	}
	return reply, nil
}
