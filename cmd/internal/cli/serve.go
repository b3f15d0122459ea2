package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/throngdb/throng/server/auth"
	"github.com/throngdb/throng/server/resp"
)

func (a *app) serveCommand() *cobra.Command {
	var settings serveSettings
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the database until stopped",
		Long: "Serve the database over gRPC, with the console, the JSON API, metrics and readiness over HTTP.\n" +
			"Each option can also be set in the environment: --max-queue is THRONG_MAX_QUEUE.",
		Args: cobra.NoArgs,
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			if a.server != "" {
				return errors.New("serve takes its address from --listen, not --server")
			}
			var names []string
			cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
			return fromEnvironment(cmd.Flags(), names...)
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.serve(cmd.Context(), &settings, cmd.Flags().Changed("http"))
		},
	}
	settings.addFlags(cmd.Flags())
	return cmd
}

func (a *app) serve(ctx context.Context, settings *serveSettings, needsHTTP bool) error {
	options, err := settings.options(a.stderr)
	if err != nil {
		return err
	}
	door, err := settings.door(a.dir)
	if err != nil {
		return err
	}
	node, err := a.connectCluster(ctx, &settings.cluster, &options, &door)
	if err != nil {
		return err
	}
	listeners, err := settings.listeners(door, needsHTTP)
	if err != nil {
		return err
	}
	if node != nil {
		node.ShowAt(listeners["address"].Addr())
	}
	web := new(http.Server)
	a.atExit(func(context.Context) error { return web.Close() }) // last, to say that the rest is stopping
	conn, err := a.openDirectory(ctx, options)
	if err != nil {
		return err
	}
	failed := make(chan error, len(listeners)+1)
	if listener := listeners["http"]; listener != nil {
		if web, err = newHTTP(conn.Server(), settings.httpHosts); err != nil {
			return err
		}
		go func() { failed <- web.Serve(listener) }()
	}
	if node != nil { // Until it has caught up, only HTTP answers, to say so.
		go func() {
			<-node.Stopped()
			failed <- node.Err()
		}()
		select {
		case <-node.Joined():
		case err := <-failed:
			return err
		case <-ctx.Done():
			return nil
		}
	}
	go func() { failed <- conn.Serve(listeners["address"]) }()
	if listener := listeners["redis"]; listener != nil {
		redis := resp.New(conn.Server())
		a.atExit(redis.Shutdown)
		go func() { failed <- redis.Serve(listener) }()
	}
	if err := a.announce(listeners, door); err != nil {
		return err
	}
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		slog.Info("stopping")
		return nil
	}
}

// listeners opens each address, under the name that it is announced by.
func (s *serveSettings) listeners(door auth.Door, needsHTTP bool) (_ map[string]net.Listener, err error) {
	listeners := map[string]net.Listener{}
	if listeners["address"], err = door.Listen(s.listen, "h2"); err != nil {
		return nil, err
	}
	if s.redis != "" {
		if listeners["redis"], err = door.Listen(s.redis); err != nil {
			return nil, err
		}
	}
	if s.http != "off" {
		switch listener, err := door.Listen(s.http, "http/1.1"); {
		case err == nil:
			listeners["http"] = listener
		case errors.Is(err, syscall.EADDRINUSE) && !needsHTTP: // most likely by the server of another database
			slog.Warn("serving no HTTP, because its default address is in use; choose one with --http", "http", s.http)
		default:
			return nil, err
		}
	}
	return listeners, nil
}

func (a *app) announce(listeners map[string]net.Listener, door auth.Door) error {
	addresses, attributes := map[string]string{}, []any{"db", a.dir}
	for _, name := range slices.Sorted(maps.Keys(listeners)) {
		addresses[name] = listeners[name].Addr().String()
		attributes = append(attributes, name, addresses[name])
	}
	if listener := listeners["http"]; listener != nil {
		addresses["console"] = consoleLink(listener, door.TLS != nil)
	}
	slog.Info("serving", append(attributes, "tls", door.TLS != nil, "needs_token", door.Accounts.IsSetUp())...)
	if a.json {
		return a.printJSON(addresses)
	}
	if link := addresses["console"]; link != "" {
		fmt.Fprintln(a.stdout, "The console is at", link)
	}
	return nil
}
