package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// writeCertificate leaves a self-signed cert.pem for loopback, and its key.pem.
func (w workspace) writeCertificate() {
	public, private, err := ed25519.GenerateKey(nil)
	check(w.t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	check(w.t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	check(w.t, err)
	for name, block := range map[string]*pem.Block{"cert.pem": {Type: "CERTIFICATE", Bytes: certificate}, "key.pem": {Type: "PRIVATE KEY", Bytes: key}} {
		check(w.t, os.WriteFile(filepath.Join(w.dir, name), pem.EncodeToMemory(block), 0o600))
	}
}

func TestTLSAndSettingsFromTheEnvironment(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.writeCertificate()
	w.shell("throng access add app --rights write > token")
	_, address := w.serve("--tls-cert", "cert.pem", "--tls-key", "key.pem")
	remote := "export THRONG_SERVER=" + address + " THRONG_TOKEN=$(cat token); "
	w.want(remote+"export THRONG_TLS_CA=cert.pem; throng add --create a 1; throng count a", "1")
	w.want(remote+"throng count a 2>&1 | grep -c tls-ca", "1")
	w.want(remote+"throng count --tls a 2>&1 | grep -c certificate", "1")
	w.want(remote+"throng count --help | grep -c $THRONG_TOKEN || true", "0")
	w.want("THRONG_MAX_QUEUE=many throng serve 2>&1 | grep -c THRONG_MAX_QUEUE", "1")
	w.want("THRONG_LISTEN=0.0.0.0:0 throng serve 2>&1 | grep -c tls-proxy", "1")
}

func TestARestoreRevivesNoToken(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	_, address := w.serve()
	w.shell("throng add --create a 1; throng access add app --rights read > token; throng backup b; throng access revoke app; throng restore --force b")
	w.want("throng --server "+address+" --token $(cat token) count a 2>&1 | grep -c revoked", "1")
}
