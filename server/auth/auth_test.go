package auth_test

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/throngdb/throng/server/auth"
)

var loopback = &net.TCPAddr{IP: net.IPv6loopback}

func want(t *testing.T, err, kind error) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("got %v, want %v", err, kind)
	}
}

func open(t *testing.T, dir string) *auth.Accounts {
	t.Helper()
	accounts, err := auth.Open(dir)
	want(t, err, nil)
	return accounts
}

func TestAccountsLastAndStayClosed(t *testing.T) {
	dir, token := t.TempDir(), auth.NewToken()
	accounts := open(t, dir)
	anonymous, err := accounts.Anonymous(loopback)
	want(t, err, nil)
	_, err = accounts.Anonymous(&net.TCPAddr{IP: net.IPv4zero})
	want(t, err, auth.ErrUnauthenticated)

	want(t, accounts.Update("app", func(a *auth.Account, _ bool) error {
		a.Rights, a.Token, a.Passwords = []auth.Right{auth.Read}, auth.Hash(token), []string{auth.Hash("sesame")}
		return nil
	}), nil)
	_, err = accounts.Refresh(anonymous)
	want(t, err, auth.ErrUnauthenticated)
	path := filepath.Join(dir, auth.FileName)
	stored, err := os.ReadFile(path)
	want(t, err, nil)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || strings.Contains(string(stored), token) {
		t.Fatalf("the file is not private: %v, %v\n%s", info, err, stored)
	}

	accounts = open(t, dir)
	p, err := accounts.ByToken(token)
	want(t, err, nil)
	_, err = accounts.ByPassword("app", "sesame")
	want(t, err, nil)
	_, err = accounts.ByToken("sesame")
	want(t, err, auth.ErrUnauthenticated)
	_, err = auth.Door{Accounts: accounts}.Listen("0.0.0.0:0")
	want(t, err, auth.ErrNoTLS)

	want(t, accounts.Remove("app"), nil)
	_, err = accounts.Refresh(p)
	want(t, err, auth.ErrUnauthenticated)
	_, err = open(t, dir).Anonymous(loopback)
	want(t, err, auth.ErrUnauthenticated)
}

func TestADamagedFileOpensNothing(t *testing.T) {
	for _, text := range []string{"", `{"accounts": [`, `{"accounts": [{"name": "a", "rights": ["all"]}]}`} {
		dir := t.TempDir()
		want(t, os.WriteFile(filepath.Join(dir, auth.FileName), []byte(text), 0o600), nil)
		if _, err := auth.Open(dir); err == nil || !strings.Contains(err.Error(), auth.FileName) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
