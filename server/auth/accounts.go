package auth

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/renameio/v2"

	"github.com/throngdb/throng/engine"
)

// FileName is the file in a database's directory that holds its accounts. It is
// no part of a backup, so a restore cannot revive what was revoked.
const FileName = "access.json"

const maxAccounts = 10_000

// Accounts is who may use one database. Access is set up from the first account
// on, and stays so when the last is removed.
type Accounts struct {
	path   string
	mu     sync.Mutex // held to replace the roster
	roster atomic.Pointer[roster]

	// In a cluster, these are guarded by mu too.
	store    Store
	revision uint64
}

// roster is immutable, so signing in takes no lock.
type roster struct {
	byName, byToken map[string]*Principal
	anonymous       *Principal // nil once access is set up
}

func newRoster(byName map[string]*Principal) *roster {
	r := &roster{byName: byName, byToken: map[string]*Principal{}}
	for _, p := range byName {
		if p.Token != "" {
			r.byToken[p.Token] = p
		}
	}
	return r
}

// None returns accounts that are not set up and, having no file, cannot be.
func None() *Accounts {
	a := new(Accounts)
	a.roster.Store(&roster{anonymous: &Principal{Name: "(anonymous)", Rights: []Right{Admin}}})
	return a
}

type accountsFile struct {
	Accounts []Account `json:"accounts"`
}

// Open reads the accounts of the database in dir. Only the process that has that
// database open may change them.
func Open(dir string) (*Accounts, error) {
	a := None()
	a.path = filepath.Join(dir, FileName)
	data, err := os.ReadFile(a.path)
	if errors.Is(err, fs.ErrNotExist) {
		return a, nil
	}
	var byName map[string]*Principal
	if err == nil {
		byName, err = decode(data)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the accounts in %s: %w", a.path, err)
	}
	a.roster.Store(newRoster(byName))
	return a, nil
}

func decode(data []byte) (map[string]*Principal, error) {
	var file accountsFile
	err := json.Unmarshal(data, &file)
	byName := map[string]*Principal{}
	for i := 0; err == nil && i < len(file.Accounts); i++ {
		byName[file.Accounts[i].Name], err = file.Accounts[i].principal()
	}
	return byName, err
}

// IsSetUp reports whether callers need a secret.
func (a *Accounts) IsSetUp() bool { return a.roster.Load().anonymous == nil }

// List returns the accounts in the order of their names.
func (a *Accounts) List() []Account { return a.roster.Load().list() }

func (r *roster) list() []Account {
	list := make([]Account, 0, len(r.byName))
	for _, name := range slices.Sorted(maps.Keys(r.byName)) {
		list = append(list, r.byName[name].clone())
	}
	return list
}

// Update stores what change makes of an account, unless it fails. One that does
// not exist starts without rights or secrets.
func (a *Accounts) Update(name string, change func(account *Account, exists bool) error) error {
	return a.replace(name, func(old *Principal) (*Principal, error) {
		account := Account{Name: name, Created: time.Now().UTC()}
		if old != nil {
			account = old.clone()
		}
		if err := change(&account, old != nil); err != nil {
			return nil, err
		}
		return account.principal()
	})
}

// Remove deletes an account, or fails with engine.ErrUnknownName.
func (a *Accounts) Remove(name string) error {
	return a.replace(name, func(old *Principal) (*Principal, error) {
		if old == nil {
			return nil, fmt.Errorf("%w: there is no account %.80q", engine.ErrUnknownName, name)
		}
		return nil, nil
	})
}

func (a *Accounts) replace(name string, replacement func(old *Principal) (*Principal, error)) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	before := a.roster.Load()
	p, err := replacement(before.byName[name])
	if err != nil {
		return err
	}
	byName := map[string]*Principal{}
	maps.Copy(byName, before.byName)
	if byName[name] = p; p == nil {
		delete(byName, name)
	} else if len(byName) > maxAccounts {
		return invalidf("a database has at most %d accounts", maxAccounts)
	}
	after := newRoster(byName)
	if err = a.share(after); err == nil {
		err = a.save(after)
	}
	if err != nil {
		return fmt.Errorf("cannot store the accounts: %w", err)
	}
	a.install(after)
	return nil
}

func (a *Accounts) install(after *roster) {
	before := a.roster.Swap(after)
	if before.anonymous != nil {
		before.anonymous.outdated.Store(true)
	}
	for name, old := range before.byName {
		if after.byName[name] != old {
			old.outdated.Store(true)
		}
	}
}

func (a *Accounts) save(r *roster) error {
	if a.path == "" {
		return errors.New("this server was given no file for them")
	}
	data, err := json.MarshalIndent(accountsFile{r.list()}, "", "  ")
	if err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(a.path))
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := renameio.WriteFile(a.path, append(data, '\n'), 0o600, renameio.WithTempDir(dir.Name())); err != nil {
		return err
	}
	return dir.Sync() // or a power cut could undo a revocation
}
