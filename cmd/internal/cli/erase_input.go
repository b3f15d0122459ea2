package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"google.golang.org/grpc"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// runWithIDs has a command take IDs as arguments, from --file or from standard input.
func (a *app) runWithIDs(cmd *cobra.Command, run func(context.Context, throngv1.AdminServiceClient, []string) error) {
	var path string
	cmd.Flags().StringVar(&path, "file", "", "read the IDs from a `file`, one to a line; - is standard input")
	cmd.Args = textArgs(cobra.ArbitraryArgs)
	cmd.RunE = func(cmd *cobra.Command, ids []string) (err error) {
		if path == "" && slices.Equal(ids, []string{"-"}) {
			path, ids = "-", nil
		}
		switch {
		case (path == "") == (len(ids) == 0):
			return usagef("give IDs, or a file of them with --file, but not both")
		case path != "":
			if ids, err = a.readIDs(path); err != nil {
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

// readIDs guesses nothing, since a column taken by mistake could not be given back.
func (a *app) readIDs(path string) (ids []string, _ error) {
	in := a.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		in = file
	}
	lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	for n := 1; lines.Scan() && len(ids) <= engine.MaxErased; n++ {
		id := strings.TrimSpace(lines.Text())
		if id == "" {
			continue
		}
		if err := engine.CheckID(id); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", printable(path), n, err)
		}
		ids = append(ids, id)
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("reading %s: %w", printable(path), err)
	}
	return ids, nil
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
