package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

const grpcKey = "grpc"

func (b *bench) withGRPC() bool { return !slices.Contains(b.without, grpcKey) }

// serveCopy runs "throng serve" on a copy of a database until the next cleanUp.
func (b *bench) serveCopy(ctx context.Context, dir string) (throngv1.SegmentServiceClient, error) {
	binary, err := b.buildThrong(ctx)
	if err != nil {
		return nil, err
	}
	copied, err := b.copyDatabase(dir)
	if err != nil {
		return nil, err
	}
	port, err := freePort(ctx)
	if err != nil {
		return nil, err
	}
	address := "127.0.0.1:" + port
	if err := b.start(exec.CommandContext(ctx, binary, "--db", copied, "serve", "--listen", address)); err != nil {
		return nil, err
	}
	const retry, patience = 50 * time.Millisecond, 30 * time.Second
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: retry, Multiplier: 1, MaxDelay: retry},
			MinConnectTimeout: patience,
		}))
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
	return client, nil
}

// buildThrong builds the command in its own module, as a user would.
func (b *bench) buildThrong(ctx context.Context) (string, error) {
	root, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/throngdb/throng").Output()
	if err != nil {
		return "", fmt.Errorf("finding Throng's source, which works only in the bench directory: %w", err)
	}
	binary := filepath.Join(b.dir, "throng")
	build := exec.CommandContext(ctx, "go", "build", "-C", strings.TrimSpace(string(root)), "-o", binary, "./cmd/throng")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building throng: %w\n%s", err, output)
	}
	return binary, nil
}

func enterOverGRPC(ctx context.Context, r *race, client throngv1.SegmentServiceClient, queries []query) {
	for _, q := range queries {
		r.enter(q.name, overGRPC, timed(func() (uint64, error) {
			reply, err := client.Count(ctx, &throngv1.CountRequest{Expression: q.expression})
			return reply.GetCount(), err
		}))
	}
}
