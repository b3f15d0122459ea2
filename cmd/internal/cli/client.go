package cli

import (
	"context"

	"google.golang.org/grpc"

	"github.com/throngdb/throng/cmd/internal/sharing"
	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// ifMissing says what a command does when the directory holds no database.
type ifMissing bool

const (
	mustExist ifMissing = false
	mayCreate ifMissing = true
)

// client is the SegmentService on conn.
func (a *app) client(ctx context.Context, create ifMissing) (throngv1.SegmentServiceClient, error) {
	conn, err := a.conn(ctx, create)
	return throngv1.NewSegmentServiceClient(conn), err
}

// conn returns the connection for any of the services, which lasts until the
// command ends. The first call makes it, so check the arguments before.
func (a *app) conn(ctx context.Context, create ifMissing) (_ grpc.ClientConnInterface, err error) {
	switch {
	case a.connection != nil:
	case a.server == "":
		_, err = a.openDirectory(ctx, sharing.Options{Engine: engine.Options{Create: bool(create), Brief: create == mustExist, Once: a.countsOnce}})
	default:
		err = a.dialServer()
	}
	return a.connection, err
}

func (a *app) openDirectory(ctx context.Context, options sharing.Options) (*sharing.Conn, error) {
	options.Waiting = func() { a.notef("Waiting for another program to finish with %s...", a.dir) }
	conn, err := sharing.Connect(ctx, a.dir, options)
	if err != nil {
		return nil, err
	}
	a.atExit(conn.Close)
	a.connection = conn
	return conn, nil
}

// write applies all of the changes or none. It prints nothing but, with --json, the new version.
func (a *app) write(ctx context.Context, create ifMissing, changes ...*throngv1.Change) error {
	client, err := a.client(ctx, create)
	if err != nil {
		return err
	}
	reply, err := client.Write(ctx, &throngv1.WriteRequest{Changes: changes})
	result := map[string]uint64{"version": reply.GetVersion()}
	if n := reply.GetSkippedErased(); n > 0 {
		result["skipped_erased"] = n
		a.notef("Skipped %s of erased users.", quantity(n, "mention"))
	}
	if err != nil || !a.json {
		return err
	}
	return a.printJSON(result)
}
