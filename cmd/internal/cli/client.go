package cli

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// ifMissing says what a command does when the directory holds no database.
type ifMissing bool

const (
	mustExist ifMissing = false
	mayCreate ifMissing = true
)

// client connects to the database. Call it once, after the arguments are
// checked; Run closes the connection.
func (a *app) client(_ context.Context, _ ifMissing) (throngv1.SegmentServiceClient, error) {
	conn, err := grpc.NewClient(a.server, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return nil, err
	}
	a.conn = conn
	return throngv1.NewSegmentServiceClient(conn), nil
}
