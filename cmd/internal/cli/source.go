package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/throngdb/throng/cmd/internal/source"
)

const sourceHelp = "\nThe URL is redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS.\n" +
	"Prefer $REDISCLI_AUTH for the password, since other users can see a command line."

// sourceFlags say how to reach a Redis over TLS.
type sourceFlags struct{ ca, cert, key string }

func (f *sourceFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.ca, "redis-ca", "", "trust the certificates in this `file` for rediss://, in place of the system's")
	cmd.Flags().StringVar(&f.cert, "redis-cert", "", "the `file` with a client certificate for rediss://")
	cmd.Flags().StringVar(&f.key, "redis-key", "", "the `file` with its key")
	cmd.MarkFlagsRequiredTogether("redis-cert", "redis-key")
}

// open returns a source that has been reached, so that a wrong URL makes no database.
func (f *sourceFlags) open(ctx context.Context, url string) (*source.Source, error) {
	s, err := source.Parse(url, os.Getenv("REDISCLI_AUTH"))
	if err != nil {
		return nil, usageError{err}
	}
	if s.TLS == nil && cmp.Or(f.ca, f.cert) != "" {
		return nil, usagef("certificates need a URL that starts with rediss://")
	}
	if err := f.configure(s.TLS); err != nil {
		return nil, err
	}
	conn, err := s.Dial(ctx)
	if err != nil {
		return nil, err
	}
	conn.Close()
	return s, nil
}

func (f *sourceFlags) configure(config *tls.Config) error {
	if f.ca != "" {
		pem, err := os.ReadFile(f.ca)
		if err != nil {
			return err
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return fmt.Errorf("%s holds no certificate", f.ca)
		}
	}
	if f.cert == "" {
		return nil
	}
	pair, err := tls.LoadX509KeyPair(f.cert, f.key)
	config.Certificates = []tls.Certificate{pair}
	return err
}
