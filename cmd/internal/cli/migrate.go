package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync/atomic"
	"unicode/utf8"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/throngdb/throng/cmd/internal/migrate"
	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) migrateCommand() *cobra.Command {
	var from sourceFlags
	var m migrate.Migration
	cmd := &cobra.Command{
		Use:   "migrate URL",
		Short: "Copy bitmaps, strings, HyperLogLogs and geo keys from a live Redis",
		Long: "Copy keys with their expiry, verify them, and list each one that could not be taken.\n" +
			"Redis is only read. After an interruption, run it again.\n" + sourceHelp,
		Example: "  throng migrate redis://127.0.0.1:6379 --match 'dau:*' --dry-run\n  throng migrate redis://127.0.0.1:6379 --replace",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if m.Source, err = from.open(cmd.Context(), args[0]); err != nil {
				return err
			}
			conn, err := a.migrationTarget(cmd.Context(), m.DryRun)
			if err != nil {
				return err
			}
			m.Target, m.Watch = throngv1.NewMigrationServiceClient(conn), a.watchPasses()
			summary, err := m.Run(cmd.Context())
			if err != nil {
				return err
			}
			return a.reportMigration(summary, m.DryRun)
		},
	}
	cmd.Flags().StringVar(&m.Pattern, "match", "*", "copy only the keys that match a `pattern`, as for Redis's SCAN")
	cmd.Flags().BoolVar(&m.Replace, "replace", false, "overwrite the keys that have another value in Throng")
	cmd.Flags().BoolVar(&m.DryRun, "dry-run", false, "read and compare, but change nothing")
	from.addTo(cmd)
	return cmd
}

// migrationTarget gives a dry run an empty database of its own if there is none.
func (a *app) migrationTarget(ctx context.Context, dryRun bool) (grpc.ClientConnInterface, error) {
	conn, err := a.conn(ctx, ifMissing(!dryRun))
	if !errors.Is(err, engine.ErrNoDatabase) || !dryRun {
		return conn, err
	}
	if a.dir, err = os.MkdirTemp("", "throng-"); err != nil {
		return nil, err
	}
	a.atExit(func(context.Context) error { return os.RemoveAll(a.dir) })
	return a.conn(ctx, mayCreate)
}

// watchPasses shows a bar for each, which the one before gives its length.
func (a *app) watchPasses() func(int, *atomic.Int64) func() {
	inKeys := []progressbar.Option{progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString("keys")}
	previous := new(atomic.Int64)
	return func(pass int, keys *atomic.Int64) func() {
		label, total := "Verifying", previous.Load()
		if previous = keys; pass == 1 {
			label = "Reading"
		}
		return a.showProgress(label, inKeys, func() (int64, int64) { return keys.Load(), total })
	}
}

func (a *app) reportMigration(s *migrate.Summary, dryRun bool) error {
	show := a.printMigration
	if a.json {
		show = a.printMigrationJSON
	}
	err := show(s, dryRun)
	if len(s.Failed) > 0 { // even if the reader of the list has left
		return fmt.Errorf("the copy is not complete: %s of %s keys are listed with the reason",
			grouped(uint64(len(s.Failed))), grouped(uint64(len(s.Failed))+s.Copied+s.Replaced+s.Unchanged))
	}
	return err
}

func (a *app) printMigration(s *migrate.Summary, dryRun bool) error {
	out := bufio.NewWriter(a.stdout)
	for _, f := range s.Failed {
		fmt.Fprintf(out, "%q\t%s\n", f.Key, printable(f.Reason.Error()))
	}
	err := out.Flush()
	lead := "Verified keys"
	if dryRun {
		lead = "Dry run, so nothing has changed. Keys"
	}
	a.notef("%s: %s copied, %s replaced, %s already there.", lead, grouped(s.Copied), grouped(s.Replaced), grouped(s.Unchanged))
	if s.Vanished > 0 {
		a.notef("Keys that were deleted or expired meanwhile: %s.", grouped(s.Vanished))
	}
	if len(s.Extra) > 0 {
		a.notef("Keys that only Throng has, and keeps: %s, such as %.80q. --json lists them.", grouped(uint64(len(s.Extra))), s.Extra[0])
	}
	return err
}

func (a *app) printMigrationJSON(s *migrate.Summary, dryRun bool) error {
	failed, extra := []map[string]string{}, []string{}
	for _, f := range s.Failed {
		failed = append(failed, map[string]string{"key": keyText(f.Key), "reason": f.Reason.Error()})
	}
	for _, key := range s.Extra {
		extra = append(extra, keyText(key))
	}
	return a.printJSON(map[string]any{
		"complete": len(failed) == 0, "dry_run": dryRun, "copied": s.Copied, "replaced": s.Replaced,
		"unchanged": s.Unchanged, "vanished": s.Vanished, "failed": failed, "only_in_throng": extra,
	})
}

// keyText quotes a key whose bytes JSON would lose.
func keyText(key string) string {
	if utf8.ValidString(key) {
		return key
	}
	return strconv.Quote(key)
}
