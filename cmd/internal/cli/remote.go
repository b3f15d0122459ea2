package cli

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	"github.com/throngdb/throng/server"
)

// remote is how to reach the server that --server names.
type remote struct {
	token string
	tls   bool
	ca    string
}

func (r *remote) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&r.token, "token", "", "the `token` for --server; $THRONG_TOKEN keeps it from other users of the machine")
	flags.BoolVar(&r.tls, "tls", false, "use TLS with --server (default true beyond loopback or with --tls-ca; also $THRONG_TLS)")
	flags.StringVar(&r.ca, "tls-ca", "", "trust the certificates in this PEM `file` in place of the system's (also $THRONG_TLS_CA)")
}

// settleRemote completes the flags for a server from the environment.
func (a *app) settleRemote(cmd *cobra.Command) error {
	flags := cmd.Flags()
	if !flags.Changed("db") && cmd.Name() != "serve" {
		if err := fromEnvironment(flags, "server"); err != nil {
			return err
		}
	}
	names := []string{"token", "tls", "tls-ca"}
	if a.server == "" {
		for _, name := range names {
			if flags.Changed(name) {
				return fmt.Errorf("--%s applies only with --server", name)
			}
		}
		return nil
	}
	err := fromEnvironment(flags, names...)
	if !flags.Changed("tls") {
		host, _, _ := net.SplitHostPort(a.server)
		a.remote.tls = a.remote.ca != "" || host != "" && host != "localhost" && !net.ParseIP(host).IsLoopback()
	}
	return err
}

func (a *app) dialServer() error {
	options := append(server.DialOptions(), grpc.WithDisableServiceConfig())
	if a.remote.tls {
		config, err := a.remote.tlsConfig()
		if err != nil {
			return err
		}
		options = append(options, grpc.WithTransportCredentials(credentials.NewTLS(config)))
	}
	if a.remote.token != "" {
		options = append(options, grpc.WithPerRPCCredentials(server.Token(strings.TrimSpace(a.remote.token))))
	}
	conn, err := grpc.NewClient(a.server, options...)
	if err != nil {
		return err
	}
	a.atExit(func(context.Context) error { return conn.Close() })
	a.connection = conn
	return nil
}

func (r *remote) tlsConfig() (*tls.Config, error) {
	if r.ca == "" {
		return &tls.Config{}, nil
	}
	pem, err := os.ReadFile(r.ca)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no certificate in PEM", r.ca)
	}
	return &tls.Config{RootCAs: roots}, nil
}
