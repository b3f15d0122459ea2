package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/keys"
)

// KeyState stands for a key's value and expiry. It is zero if there is no key.
type KeyState struct {
	Digest uint64
	Expiry int64
}

// KeyCopy is a key as another server has it.
type KeyCopy struct {
	Name  []byte
	State KeyState
	// Copied is the state that an earlier copy left, which this one may overwrite.
	Copied KeyState
	// The value is the finished Draft if there is one, or else the Members if
	// there are any, or else the Bytes. A dry run needs none, except to allow for
	// erased users.
	Draft   *keys.Draft
	Members []Member
	Bytes   []byte
}

// Member is a place in a geo key.
type Member struct {
	Name  []byte
	Score float64
}

// CopyOptions say how copies meet the keys that are there.
type CopyOptions struct {
	// Replace overwrites a key that differs, whoever wrote it.
	Replace bool
	DryRun  bool
	// Slack is how many milliseconds apart two expiries may be and count as one.
	Slack int64
}

// CopyOutcome is what became of a copy.
type CopyOutcome uint8

// The outcomes.
const (
	CopySame     CopyOutcome = iota + 1 // the key was like that already
	CopyWritten                         // it was absent, or as an earlier copy left it
	CopyReplaced                        // it held something else, which is gone
	CopyConflict                        // it holds something else, which stays
)

// Copied is the answer to a copy.
type Copied struct {
	Outcome CopyOutcome
	// Digest is that of the copy's value without erased users.
	Digest uint64
}

// CopyKeys makes keys like their copies, all in one version. No scope applies.
func (db *DB) CopyKeys(ctx context.Context, copies []KeyCopy, o CopyOptions) ([]Copied, error) {
	if db.replica != nil {
		return nil, errNoKeys
	}
	outcomes := make([]Copied, len(copies))
	change := func(tx *keys.Tx) {
		for i, c := range copies {
			k := tx.Key(c.Name)
			if c.State.Digest != 0 && k.BarsUsers() {
				c.State.Digest = c.digestIn(k)
			}
			if c.State.Digest == 0 || c.State.Expiry != 0 && c.State.Expiry < tx.Now() {
				c.State = KeyState{}
			}
			outcome := o.judge(KeyState{k.Digest(), k.Expiry()}, c)
			if outcomes[i] = (Copied{outcome, c.State.Digest}); !o.DryRun && (outcome == CopyWritten || outcome == CopyReplaced) {
				c.writeTo(k)
			}
		}
	}
	for _, c := range copies {
		if err := c.check(); err != nil {
			return nil, errorf(ErrInvalid, "the key %.80q: %v", c.Name, err)
		}
	}
	if o.DryRun {
		return outcomes, db.ViewKeys(change)
	}
	if !slices.ContainsFunc(copies, func(c KeyCopy) bool { return c.Draft != nil }) {
		return outcomes, db.UpdateKeys(change)
	}
	_, err := db.applier.submit(ctx, &job{apply: func(c *catalog.Catalog) error {
		tx := db.keyJobs.writer.Begin(c, db.executor, db.now().UnixMilli())
		change(tx)
		tx.End()
		return nil
	}})
	return outcomes, err
}

func (o CopyOptions) judge(here KeyState, c KeyCopy) CopyOutcome {
	is := func(s KeyState) bool {
		return s.Digest == here.Digest && max(s.Expiry, here.Expiry)-min(s.Expiry, here.Expiry) <= o.Slack
	}
	switch {
	case is(c.State):
		return CopySame
	case here.Digest == 0 || is(c.Copied):
		return CopyWritten
	case o.Replace:
		return CopyReplaced
	}
	return CopyConflict
}

func (c KeyCopy) check() error {
	if len(c.Name) > keys.MaxKeyBytes || c.State.Expiry < 0 {
		return errors.New("its name is too long, or its expiry is negative")
	}
	for _, m := range c.Members {
		if err := keys.CheckPlace(m.Name, m.Score); err != nil {
			return err
		}
	}
	return nil
}

// digestIn returns the digest of the copy less the erased users that k keeps out,
// if the copy has its value.
func (c KeyCopy) digestIn(k *keys.Key) uint64 {
	if c.Draft != nil {
		return k.DigestWith(c.Draft)
	}
	// Whatever the draft refuses shows in its digest.
	d := new(keys.Draft)
	for _, m := range c.Members {
		_ = d.Place(m.Name, m.Score)
	}
	if _ = d.Append(c.Bytes); d.Finish() != c.State.Digest {
		return c.State.Digest
	}
	return k.DigestWith(d)
}

func (c KeyCopy) writeTo(k *keys.Key) {
	switch {
	case c.State.Digest == 0:
		k.Delete()
	case c.Draft != nil:
		k.Install(c.Draft, c.State.Expiry)
	case len(c.Members) == 0:
		k.Set(c.Bytes, c.State.Expiry, keys.ContentOf(c.Bytes))
	default:
		k.Delete()
		for _, m := range c.Members {
			k.Place(m.Name, m.Score)
		}
		k.Expire(c.State.Expiry)
	}
}
