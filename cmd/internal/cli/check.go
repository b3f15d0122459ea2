package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check [BACKUP]",
		Short: "Read all stored data, or a backup, and report any damage",
		Long: "Read all stored data, and verify its checksums and that it is consistent.\n" +
			"Each problem is a line of output, and makes the exit code 1. Writes go on meanwhile.\n" +
			"Given a backup, or - for standard input, verify that it is whole and undamaged.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.checkDatabase(cmd.Context())
			}
			if err := a.checkBackup(args[0]); err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return nil
		},
	}
}

func (a *app) checkBackup(path string) error {
	in := a.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return errors.Unwrap(err)
		}
		defer file.Close()
		in = file
	}
	if err := engine.VerifyBackup(in); err != nil {
		return err
	}
	if a.notef("The backup is whole and undamaged."); a.json {
		return a.printJSON(map[string][]string{"problems": {}})
	}
	return nil
}

func (a *app) checkDatabase(ctx context.Context) error {
	client, err := a.admin(ctx, mustExist)
	if err != nil {
		return err
	}
	reply, err := client.Check(ctx, &throngv1.CheckRequest{})
	if err != nil {
		return err
	}
	problems := append([]string{}, reply.GetProblems()...)
	if a.json {
		err = a.printJSON(map[string]any{
			"version": reply.GetVersion(), "records": reply.GetRecords(), "objects": reply.GetObjects(),
			"bytes": reply.GetBytes(), "problems": problems,
		})
	} else {
		for _, problem := range problems {
			fmt.Fprintln(a.stdout, printable(problem))
		}
	}
	if len(problems) > 0 {
		return errors.New("the database is damaged: restore a backup into a new directory")
	}
	a.notef("Version %d is sound: read %s.", reply.GetVersion(), humanize.IBytes(reply.GetBytes()))
	return err
}
