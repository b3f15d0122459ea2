package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files/load"
	"github.com/throngdb/throng/server/files/table"
)

// runWithIDs has a command take IDs as arguments, from --file or from standard input.
func (a *app) runWithIDs(cmd *cobra.Command, run func(context.Context, throngv1.AdminServiceClient, []string) error) {
	list := load.List{Stdin: a.stdin}
	cmd.Flags().StringVar(&list.Path, "file", "", "read the IDs from a `file`, as import does; - is standard input")
	cmd.Flags().StringVar(&list.IDColumn, "id", "", "the `column` of the IDs, if the file is a table")
	cmd.Flags().StringVar(&list.Table.Encoding, "encoding", "", "the file's `encoding`, unless it is UTF-8")
	cmd.Flags().Var(&list.Table.Hidden, "hidden-rows", hiddenRowsUsage)
	cmd.Flags().BoolVar(&list.Table.Raw, "raw", false, "take IDs as they are written, and without --id each whole line")
	cmd.Args = textArgs(cobra.ArbitraryArgs)
	cmd.RunE = func(cmd *cobra.Command, ids []string) (err error) {
		if list.Path == "" && slices.Equal(ids, []string{"-"}) {
			list.Path, ids = "-", nil
		}
		switch {
		case (list.Path == "") == (len(ids) == 0):
			return usagef("give IDs, or a file of them with --file, but not both")
		case list.Path != "":
			if list.Table.Raw && list.IDColumn == "" {
				list.Table.Delimiter = table.None
			}
			if ids, err = list.Read(cmd.Context(), engine.MaxErased); err != nil {
				return err
			}
		}
		client, err := a.admin(cmd.Context(), mustExist)
		if err != nil {
			return err
		}
		return run(cmd.Context(), client, ids)
	}
}

// sendIDs sends at least one message, and returns the reply.
func sendIDs[Request, Reply any](stream grpc.ClientStreamingClient[Request, Reply], ids []string, message func([]string) *Request) (*Reply, error) {
	const perMessage = 10_000
	for {
		n := min(len(ids), perMessage)
		// Why sending failed comes back with the reply.
		if err := stream.Send(message(ids[:n])); err != nil || n == len(ids) {
			return stream.CloseAndRecv()
		}
		ids = ids[n:]
	}
}
