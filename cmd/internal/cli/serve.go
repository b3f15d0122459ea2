package cli

import (
	"context"
	"math"
	"runtime/debug"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/throngdb/throng/cmd/internal/sharing"
	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server"
)

// workingMemory is what the store's write buffers and a running import take on
// top of the budget. Near their sum, the collector works harder to stay below it.
const workingMemory = 256 << 20

func (a *app) serveCommand() *cobra.Command {
	var address, memory, resultCache string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the database over gRPC until stopped",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if a.server != "" {
				return usagef("serve takes its address from --listen, not --server")
			}
			if size, err := humanize.ParseBytes(resultCache); err != nil || size != 0 {
				return usagef("results are never reused, so --result-cache can only be 0")
			}
			options := engine.Options{Create: true}
			if memory != "" {
				size, err := humanize.ParseBytes(memory)
				if err != nil || size == 0 || size > math.MaxInt64 {
					return usagef("--memory %q is not a size such as 512MiB or 8GB", memory)
				}
				options.Memory = int64(size)
				debug.SetMemoryLimit(min(options.Memory, math.MaxInt64-workingMemory) + workingMemory)
			}
			return a.serve(cmd.Context(), address, options)
		},
	}
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:7070", "the loopback `address` to serve on; port 0 picks a free one")
	cmd.Flags().StringVar(&memory, "memory", "", "the `size` that loaded data may take, such as 8GiB (default half of the memory)")
	cmd.Flags().StringVar(&resultCache, "result-cache", "0", "the `size` for reusing earlier results; only 0, for none, is accepted")
	return cmd
}

func (a *app) serve(ctx context.Context, address string, options engine.Options) error {
	listener, err := server.Listen(address) // first, so that a bad address creates nothing
	if err != nil {
		return err
	}
	conn, err := a.openDirectory(ctx, sharing.Options{Engine: options, Server: true})
	if err != nil {
		return err
	}
	failed := make(chan error, 1)
	go func() { failed <- conn.Serve(listener) }()
	a.notef("Serving %s on %s", a.dir, listener.Addr())
	if a.json {
		if err := a.printJSON(map[string]string{"address": listener.Addr().String()}); err != nil {
			return err
		}
	}
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return nil
	}
}
