package cli

import (
	"context"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/files/export"
	"github.com/throngdb/throng/server/files/load"
	"github.com/throngdb/throng/server/web"
)

// The options that HTTP takes as parameters. They are listed so that none which
// names a file of the server's, or writes several, gets in by being added.
const (
	downloadOptions = "as-of format columns raw sample seed email phone region"
	uploadOptions   = "id row-ids tag tag-column split columns location keep latest event event-column time amount distinct by " +
		"append replace allow-shrink prefix where type decimal date-order null format delimiter encoding header sheet hidden-rows raw skip-bad dry-run"
)

func newHTTP(s *server.Server, hosts []string) (*http.Server, error) {
	site, err := web.New(s, web.Jobs{Export: downloadJob, Import: uploadJob})
	return s.HTTP(hosts, site), err
}

func downloadJob(parameters url.Values) (export.Job, error) {
	expressions := parameters["expression"]
	if parameters.Del("expression"); len(expressions) != 1 {
		return export.Job{}, fmt.Errorf("give one expression, not %d", len(expressions))
	}
	var options exportOptions
	cmd := new(cobra.Command)
	options.addFlags(cmd)
	cmd.Flags().StringVar(&options.AsOf, "as-of", "", "")
	options.Path = "-"
	if err := setOptions(cmd.Flags(), downloadOptions, parameters); err != nil {
		return export.Job{}, err
	}
	if err := checkText(expressions[0]); err != nil {
		return export.Job{}, err
	}
	return options.job(cmd, expressions)
}

func uploadJob(parameters url.Values) (load.Job, error) {
	var options importOptions
	flags := new(pflag.FlagSet)
	options.declare(flags)
	if err := setOptions(flags, uploadOptions, parameters); err != nil {
		return load.Job{}, err
	}
	return options.parse([]string{"-"})
}

// setOptions reads as_of=X or as-of=X as --as-of=X.
func setOptions(flags *pflag.FlagSet, allowed string, parameters url.Values) error {
	flags.VisitAll(makeStrict)
	for _, parameter := range slices.Sorted(maps.Keys(parameters)) {
		option := strings.ReplaceAll(parameter, "_", "-")
		if !slices.Contains(strings.Fields(allowed), option) {
			return fmt.Errorf("unknown parameter %.80q; the options are %s", parameter, strings.ReplaceAll(allowed, " ", ", "))
		}
		for _, text := range parameters[parameter] {
			if err := flags.Set(option, text); err != nil {
				return err
			}
		}
		if err := checkText(parameters[parameter]...); err != nil {
			return err
		}
	}
	return nil
}

// consoleLink returns an address that a browser on this machine can open.
func consoleLink(listener net.Listener, secure bool) string {
	address := listener.Addr().(*net.TCPAddr)
	link := url.URL{Scheme: "http", Host: address.String(), Path: "/"}
	if secure {
		link.Scheme = "https"
	}
	if address.IP.IsUnspecified() {
		link.Host = "localhost:" + strconv.Itoa(address.Port)
	}
	return link.String()
}

// serveConsole serves HTTP on a free loopback port until exit, and returns the link.
func (a *app) serveConsole(s *server.Server) (string, error) {
	site, err := newHTTP(s, nil)
	if err != nil {
		return "", err
	}
	listener, err := server.Listen("127.0.0.1:0")
	if err != nil {
		return "", err
	}
	a.atExit(func(context.Context) error { return site.Close() })
	go func() { _ = site.Serve(listener) }() // It ends with Close.
	return consoleLink(listener, false), nil
}
