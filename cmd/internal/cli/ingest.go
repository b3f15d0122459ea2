package cli

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/throngdb/throng/cmd/internal/ingest"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) ingestCommand() *cobra.Command {
	var from sourceFlags
	var f ingest.Follower
	cmd := &cobra.Command{
		Use:   "ingest URL --stream KEY",
		Short: "Follow a Redis Stream, and turn each entry into events, tags and locations exactly once",
		Long: "An entry has the field user, and any of:\n" +
			"  event NAME [time TIME] [amount NUMBER]\n  tag NAME\n  untag NAME\n  location NAME lat DEGREES lon DEGREES\n  attribute NAME value VALUE\n" +
			"Bad entries are set aside in Redis, in the hash KEY:GROUP:rejected.\n" + sourceHelp,
		Example: "  redis-cli XADD activity '*' user 17 event purchase amount 29.90\n  throng ingest redis://127.0.0.1:6379 --stream activity --create",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if err := checkText(f.Stream, f.Group); err != nil {
				return err
			}
			if f.Source, err = from.open(cmd.Context(), args[0]); err != nil {
				return err
			}
			conn, err := a.conn(cmd.Context(), ifMissing(f.Format.Create))
			if err != nil {
				return err
			}
			f.Target = throngv1.NewMigrationServiceClient(conn)
			return a.ingest(cmd.Context(), &f)
		},
	}
	cmd.Flags().StringVar(&f.Stream, "stream", "", "the stream's `key`")
	cmd.Flags().StringVar(&f.Group, "group", "throng", "the consumer group's `name`; give each database its own")
	cmd.Flags().BoolVar(&f.Format.Create, "create", false, "make the names, and the database, that do not exist; otherwise their entries are set aside")
	cmd.Flags().StringSliceVar(&f.Format.Ignore, "ignore", nil, "the `fields` that are not meant for Throng")
	cmd.Flags().BoolVar(&f.Once, "once", false, "stop at the end of the stream")
	_ = cmd.MarkFlagRequired("stream")
	from.addTo(cmd)
	return cmd
}

func (a *app) ingest(ctx context.Context, f *ingest.Follower) error {
	var first *throngv1.Bookmark
	var applied atomic.Int64
	f.Moved = func(b *throngv1.Bookmark) {
		if first == nil {
			first = b
		}
		applied.Store(int64(b.GetApplied() - first.GetApplied()))
	}
	f.Warn = func(text string) {
		if isTerminal(a.stderr) {
			fmt.Fprint(a.stderr, "\r\x1b[K")
		}
		a.notef("%s", text)
	}
	inEntries := []progressbar.Option{progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString("entries")}
	stop := a.showProgress("Following", inEntries, func() (int64, int64) { return applied.Load(), 0 })
	err := f.Run(ctx)
	if stop(); err != nil && (ctx.Err() == nil || f.Once) { // a signal is how following ends
		return err
	}
	b := f.Bookmark
	if a.json {
		err = a.printJSON(map[string]uint64{"applied": b.GetApplied(), "set_aside": b.GetSetAside(), "erased": b.GetErased(), "lost": b.GetLost()})
	} else {
		err = nil
		a.notef("Entries so far: %s applied, %s set aside, %s of erased users, %s lost.",
			grouped(b.GetApplied()), grouped(b.GetSetAside()), grouped(b.GetErased()), grouped(b.GetLost()))
	}
	if f.Once && (b.GetSetAside() > first.GetSetAside() || b.GetLost() > first.GetLost()) {
		return fmt.Errorf("some entries were lost, or set aside in the Redis hash %q", f.AsideKey())
	}
	return err
}
