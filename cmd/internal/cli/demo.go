package cli

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/throngdb/throng/cmd/internal/sample"
	"github.com/throngdb/throng/cmd/internal/sharing"
	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

func (a *app) demoCommand() *cobra.Command {
	var users uint32
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try Throng on a sample audience",
		Long: "Build a made-up shop's audience in a temporary database and count some segments.\n" +
			"On a terminal, stay in the REPL and serve the sample on a loopback port.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.demo(cmd.Context(), users) },
	}
	cmd.Flags().Uint32Var(&users, "users", 10_000_000, "the `number` of users in the sample")
	return cmd
}

func (a *app) demo(ctx context.Context, users uint32) error {
	if users == 0 {
		return usagef("--users must be at least 1")
	}
	dir, err := os.MkdirTemp("", "throng-demo-")
	if err != nil {
		return err
	}
	a.atExit(func(context.Context) error { return os.RemoveAll(dir) })
	a.dir, a.server = dir, ""
	conn, err := a.openDirectory(ctx, sharing.Options{Engine: engine.Options{Create: true}, Server: true})
	if err != nil {
		return err
	}
	client := throngv1.NewSegmentServiceClient(conn)

	start := time.Now()
	imported, err := sample.Import(ctx, client, users, start)
	if err != nil {
		return err
	}
	a.notef("Made up %s users with %d tags, %d attributes and a year of %d events, and imported them, in %.1f s.\n",
		grouped(imported.GetNewUsers()), imported.GetTags(), imported.GetAttributes(), imported.GetEvents(), time.Since(start).Seconds())
	if err := a.tour(ctx, client); err != nil || a.json || !a.interactive() {
		return err
	}

	listener, err := server.Listen("127.0.0.1:0")
	if err != nil {
		return err
	}
	go func() {
		if err := conn.Serve(listener); err != nil {
			a.notef("throng: %v", err)
		}
	}()
	a.notef("\nThe sample is served until you leave: throng --server %s count @vip", listener.Addr())
	link, err := a.serveConsole(conn.Server())
	if err != nil {
		return err
	}
	a.notef("The console is at %s", link)
	return a.newSession(conn).prompt(ctx)
}

// tour shows the sample's names, its segments and the first page of one.
func (a *app) tour(ctx context.Context, client throngv1.SegmentServiceClient) error {
	if !a.json {
		if err := a.list(ctx, client); err != nil {
			return err
		}
	}
	for _, segment := range sample.Segments {
		result, took, err := a.timedCount(ctx, client, segment.Expression)
		if err != nil {
			return err
		}
		if a.json {
			err = a.printJSON(result)
		} else {
			_, err = fmt.Fprintf(a.stdout, "\n%s\n  %s\n  %s users in %s\n",
				segment.Title, segment.Expression, grouped(result.Count), milliseconds(took))
		}
		if err != nil {
			return err
		}
	}
	if a.json {
		return nil
	}
	fmt.Fprint(a.stdout, "\nThe first of those users\n  ")
	_, err := a.showIDs(ctx, client, &throngv1.ListIdsRequest{Expression: sample.Segments[len(sample.Segments)-1].Expression, PageSize: 10})
	return err
}
