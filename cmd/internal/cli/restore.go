package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) restoreCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Replace all of the data with a backup",
		Long: "Verify a backup, from a file or with - from standard input, and then replace all of the data\n" +
			"with it in one step. The database is made if there is none. Access tokens stay as they are.",
		Example: "  throng --db copy restore today.backup",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.restore(cmd.Context(), args[0], force); err != nil {
				return fmt.Errorf("cannot restore %s: %w", args[0], err)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, "replace a database that holds data")
	return cmd
}

func (a *app) restore(ctx context.Context, path string, force bool) error {
	in := a.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return errors.Unwrap(err)
		}
		defer file.Close()
		if err := verifyInPlace(file); err != nil {
			return err
		}
		in = file
	}
	client, err := a.admin(ctx, mayCreate)
	if err != nil {
		return err
	}
	reply, err := sendBackup(ctx, client, in, force)
	if err != nil {
		return err
	}
	if !force {
		defer a.warnOfFeeds(ctx)
	}
	if a.json {
		return a.printJSON(map[string]uint64{"version": reply.GetVersion()})
	}
	a.notef("Restored. The database is at version %d.", reply.GetVersion())
	return nil
}

// warnOfFeeds is for a restore into a new database, which has only the backup to go by.
func (a *app) warnOfFeeds(ctx context.Context) {
	conn, err := a.conn(ctx, mustExist)
	if err != nil {
		return
	}
	if reply, _ := throngv1.NewSegmentServiceClient(conn).ListFeeds(ctx, &throngv1.ListFeedsRequest{}); len(reply.GetFeeds()) > 0 {
		a.notef("If a feed was exported after the backup, empty its audience at the receiver and export it with --reset.")
	}
}

// verifyInPlace spares the database a bad file, if that can be read twice. The
// server verifies it in any case.
func verifyInPlace(file *os.File) error {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	return engine.VerifyBackup(io.NewSectionReader(file, 0, info.Size()))
}

func sendBackup(ctx context.Context, client throngv1.AdminServiceClient, in io.Reader, force bool) (*throngv1.RestoreResponse, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := client.Restore(ctx)
	if err != nil {
		return nil, err
	}
	for piece := make([]byte, 256<<10); err == nil; {
		var n int
		if n, err = in.Read(piece); err == nil || errors.Is(err, io.EOF) {
			// Sending fails with io.EOF when the server has answered already.
			err = cmp.Or(stream.Send(&throngv1.RestoreRequest{Data: piece[:n], Force: force}), err)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return stream.CloseAndRecv()
}
