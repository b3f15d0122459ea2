package main

import (
	"bytes"
	"crypto/ed25519"
	cryptorand "crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/throngdb/throng/server/resp/redistest"
)

// wantFailure runs a script that must fail, say something, and show no password.
func (w workspace) wantFailure(script, want string) {
	w.t.Helper()
	output, err := w.command("sh", "-ec", script).CombinedOutput()
	if err == nil || !strings.Contains(string(output), want) || strings.Contains(string(output), "s3cret") {
		w.t.Errorf("%s\nprinted %q (%v), want a failure with %q", script, output, err, want)
	}
}

func TestMigrateReportsAndFailsUnlessComplete(t *testing.T) {
	t.Parallel()
	w, from := newWorkspace(t), redistest.Start(t)
	redistest.Dial(t, from.Address).Lines("SETBIT tag:a 7 1\nRPUSH \x1b[2J 1")
	migrate := "throng migrate " + from.URL()
	w.want(migrate+" --dry-run --match 'tag:*'; ls", "Dry run, so nothing has changed. Keys: 1 copied, 0 replaced, 0 already there.")
	w.wantFailure(migrate, `"\x1b[2J"`+"\tits type is list, which Throng does not have\nVerified keys: 1 copied, 0 replaced, 0 already there.\nthrong: the copy is not complete")
	w.want(migrate+" --json --match 'tag:*'; throng ids tag:a 2>/dev/null",
		`{"complete":true,"copied":0,"dry_run":false,"failed":[],"only_in_throng":[],"replaced":0,"unchanged":1,"vanished":0}`+"\n7")
}

func TestMigrateSignsInAndKeepsThePasswordToItself(t *testing.T) {
	t.Parallel()
	w, from := newWorkspace(t), redistest.Start(t)
	redistest.Dial(t, from.Address).Lines("SELECT 3\nSET a 1\nACL SETUSER ann on >s3cret/@ ~* +@read +select\nCONFIG SET requirepass s3cret")
	for _, url := range []string{"redis://:s3cret@", "redis://s3cret@", "redis://ann:s3cret%2F%40@"} {
		w.shell("throng migrate " + url + from.Address + "/3 --json | grep -E '(copied|unchanged)\":1'")
	}
	w.shell("REDISCLI_AUTH=s3cret/@ throng migrate redis://ann@" + from.Address + "/3")
	for url, want := range map[string]string{
		"redis://%s":                 "needs a password",
		"redis://ann:s3cret@%s":      "WRONGPASS",
		"redis://:s3cret@%s/99":      "out of range",
		"redis://ann:s3cret/@@%s":    "percent-encode",
		"redis://:s3cret%%@%s":       "percent-encode",
		"redis:s3cret@%s":            "must look like",
		"redis://%s?password=s3cret": "must look like",
	} {
		w.wantFailure("throng migrate '"+fmt.Sprintf(url, from.Address)+"'", want)
	}
	w.wantFailure("throng migrate redis://:s3cret@"+redistest.Start(t, "--rename-command", "AUTH", "").Address, "unknown command")
	w.wantFailure("throng migrate "+redistest.Start(t, "--cluster-enabled", "yes", "--cluster-port", redistest.FreePort(t)).URL(), "Redis Cluster")
}

func TestMigrateOverTLS(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	public, private, err := ed25519.GenerateKey(nil)
	check(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true}
	template.Subject.CommonName = "test"
	certificate, err := x509.CreateCertificate(cryptorand.Reader, template, template, public, private)
	check(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	check(t, err)
	file, port := filepath.Join(w.dir, "both.pem"), redistest.FreePort(t)
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	check(t, os.WriteFile(file, both, 0o600))
	from := redistest.Start(t, "--tls-port", port, "--tls-cert-file", file, "--tls-key-file", file, "--tls-ca-cert-file", file)
	redistest.Dial(t, from.Address).Lines("SETBIT tag:a 7 1")
	migrate := "throng migrate rediss://127.0.0.1:" + port
	w.wantFailure(migrate, "unknown authority")
	w.want(migrate+" --redis-ca both.pem --redis-cert both.pem --redis-key both.pem 2>/dev/null; throng count tag:a", "1")
}

func TestMigrateResumesAfterKills(t *testing.T) {
	t.Parallel()
	const large, size = 8, 1 << 20
	w, from, rng := newWorkspace(t), redistest.Start(t), rand.New(rand.NewPCG(1, 0))
	client := redistest.Dial(t, from.Address)
	for i := range 10_000 {
		check(t, client.Send("SETBIT", fmt.Sprint("sign:", i), i%31, 1))
	}
	for i := range large {
		client.Must("SET", fmt.Sprint("tag:", i), bytes.Repeat([]byte{1 << i}, size))
	}
	w.shell("throng add --create tag:none 0; throng remove tag:none 0")
	for range *kills {
		client.Lines("CONFIG RESETSTAT")
		process, ended := w.command("throng", "migrate", from.URL()), make(chan error, 1)
		check(t, process.Start())
		go func() { ended <- process.Wait() }()
		// The first pass reads twice the size of the large keys.
		for enough := rng.IntN(2 * large * size); len(ended) == 0 && sentBytes(client) < enough; {
			time.Sleep(time.Millisecond)
		}
		_, _ = process.Process.Kill(), <-ended
		var users int
		if _, err := fmt.Sscan(w.shell("throng count \"any('tag:*')\""), &users); err != nil || users%size != 0 {
			t.Fatalf("%d users (%v) are not those of whole keys", users, err)
		}
	}
	w.shell("throng migrate " + from.URL())
	w.want("throng check 2>/dev/null; throng count 'all()'; throng migrate --json "+from.URL()+" | grep -o 'unchanged.:[0-9]*'", fmt.Sprint(large*size, "\nunchanged\":10008"))
}

func sentBytes(client redistest.Client) (n int) {
	_, rest, _ := strings.Cut(string(client.Must("INFO", "stats").([]byte)), "total_net_output_bytes:")
	_, _ = fmt.Sscan(rest, &n)
	return n
}
