package auth

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
)

// A Door's refusals of an address that other machines can reach.
var (
	ErrNoAccounts = errors.New("other machines could reach it, and access is not set up: make a token with 'throng access add' first")
	ErrNoTLS      = errors.New("tokens and IDs would cross the network in the clear: give --tls-cert and --tls-key, or --tls-proxy if a proxy provides TLS")
)

// Door opens the listeners of every protocol. The zero value opens only loopback ones.
type Door struct {
	Accounts *Accounts
	// TLS, if set, applies to every listener.
	TLS *tls.Config
	// Proxied is the operator's word that something in front provides TLS.
	Proxied bool
}

// Listen opens a TCP listener, whose TLS offers the given ALPN protocols.
func (d Door) Listen(address string, protocols ...string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	switch {
	case err != nil || isLoopback(resolved):
	case d.Accounts == nil || !d.Accounts.IsSetUp():
		err = ErrNoAccounts
	case d.TLS == nil && !d.Proxied:
		err = ErrNoTLS
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q: %w", address, err)
	}
	listener, err := net.Listen("tcp", resolved.String())
	if err != nil || d.TLS == nil {
		return listener, err
	}
	config := d.TLS.Clone()
	config.NextProtos = protocols
	return tls.NewListener(listener, config), nil
}

func isLoopback(address net.Addr) bool {
	tcp, ok := address.(*net.TCPAddr)
	return ok && tcp.IP.IsLoopback()
}
