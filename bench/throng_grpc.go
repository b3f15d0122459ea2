package main

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

const grpcKey = "grpc"

func (b *bench) withGRPC() bool { return !slices.Contains(b.without, grpcKey) }

// serveCopy runs "throng serve" on a copy of a database until the next cleanUp.
func (b *bench) serveCopy(ctx context.Context, dir string) (*runningServer, error) {
	copied, err := b.copyDatabase(dir)
	if err != nil {
		return nil, err
	}
	return b.serve(ctx, copied)
}

type runningServer struct {
	throngv1.SegmentServiceClient
	conn    *grpc.ClientConn
	address string
	cmd     *exec.Cmd
}

// serve runs "throng serve" until the next cleanUp.
func (b *bench) serve(ctx context.Context, dir string, flags ...string) (*runningServer, error) {
	binary, err := b.buildThrong(ctx)
	if err != nil {
		return nil, err
	}
	port, err := freePort(ctx)
	if err != nil {
		return nil, err
	}
	address := "127.0.0.1:" + port
	cmd := exec.CommandContext(ctx, binary, append([]string{"--db", dir, "serve", "--listen", address,
		"--http", "127.0.0.1:0", "--log-level", "error", "--result-cache", "0"}, flags...)...)
	if err := b.start(cmd); err != nil {
		return nil, err
	}
	const retry, patience = 50 * time.Millisecond, 30 * time.Second
	conn, err := grpc.NewClient(address, append(server.DialOptions(),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: retry, Multiplier: 1, MaxDelay: retry},
			MinConnectTimeout: patience,
		}))...)
	if err != nil {
		return nil, err
	}
	b.later(conn.Close)
	client := throngv1.NewSegmentServiceClient(conn)
	starting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if _, err := client.ListNames(starting, &throngv1.ListNamesRequest{}, grpc.WaitForReady(true)); err != nil {
		return nil, fmt.Errorf("throng serve did not start: %w", err)
	}
	return &runningServer{client, conn, address, cmd}, nil
}

func enterOverGRPC(ctx context.Context, r *race, client throngv1.SegmentServiceClient, queries []query) {
	for _, q := range queries {
		r.enter(q.name, overGRPC, timed(func() (uint64, error) {
			reply, err := client.Count(ctx, &throngv1.CountRequest{Expression: q.expression})
			return reply.GetCount(), err
		}))
	}
}
