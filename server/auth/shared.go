package auth

import (
	"bytes"
	"encoding/json"
)

// Store keeps the accounts for several servers. It replaces the file that has a
// revision, or fails if that is not the latest, and returns the new revision.
type Store func(file []byte, replaces uint64) (revision uint64, _ error)

// Share has every later change go to a store first. With isNew, the store has no
// accounts yet and gets these.
func (a *Accounts) Share(store Store, isNew bool) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.store = store; !isNew || !a.IsSetUp() {
		return nil
	}
	return a.share(a.roster.Load())
}

func (a *Accounts) share(r *roster) error {
	if a.store == nil {
		return nil
	}
	file, err := json.Marshal(accountsFile{r.list()})
	if err != nil {
		return err
	}
	revision, err := a.store(file, a.revision)
	a.revision = max(a.revision, revision)
	return err
}

// Adopt takes over the accounts from a store, unless it has a later revision already.
func (a *Accounts) Adopt(file []byte, revision uint64) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if revision <= a.revision {
		return nil
	}
	byName, err := decode(file)
	if err != nil {
		return err
	}
	for name, old := range a.roster.Load().byName { // whose streams go on
		if p := byName[name]; p != nil && sameAccount(p.Account, old.Account) {
			byName[name] = old
		}
	}
	after := newRoster(byName)
	a.install(after)
	if a.revision = revision; a.path == "" {
		return nil
	}
	return a.save(after)
}

// sameAccount compares what is stored, in which an empty list is none.
func sameAccount(a, b Account) bool {
	x, _ := json.Marshal(a)
	y, _ := json.Marshal(b)
	return bytes.Equal(x, y)
}
