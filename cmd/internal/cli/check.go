package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check",
		Short: "Read all stored data and report any damage",
		Long: "Read all stored data, and verify its checksums and that it is consistent.\n" +
			"Each problem is a line of output, and makes the exit code 1. Writes go on meanwhile.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.checkDatabase(cmd.Context()) },
	}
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
