package cluster

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
)

// identity is how a process proves who it is on a line. Its key is made at the
// start and is in the roster, so only those who can use the NATS account get in,
// and no certificates need looking after.
type identity struct {
	certificate tls.Certificate
	key         string
}

func newIdentity() (identity, error) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return identity{}, err
	}
	certificate, err := x509.CreateCertificate(rand.Reader, new(x509.Certificate), new(x509.Certificate), public, private)
	return identity{tls.Certificate{Certificate: [][]byte{certificate}, PrivateKey: private}, spellKey(public)}, err
}

func spellKey(public ed25519.PublicKey) string { return base64.RawStdEncoding.EncodeToString(public) }

var errStranger = errors.New("its key is not in the roster")

// expecting returns the settings for either end of a line.
func (id identity) expecting(isKnown func(key string) bool) *tls.Config {
	return &tls.Config{
		MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{id.certificate}, ClientAuth: tls.RequireAnyClientCert,
		SessionTicketsDisabled: true, DynamicRecordSizingDisabled: true,
		InsecureSkipVerify: true, // The key is checked in place of a chain and a name.
		VerifyConnection: func(state tls.ConnectionState) error {
			if public, ok := state.PeerCertificates[0].PublicKey.(ed25519.PublicKey); !ok || !isKnown(spellKey(public)) {
				return errStranger
			}
			return nil
		},
	}
}
