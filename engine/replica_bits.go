package engine

import (
	"context"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/keys"
)

// TagVerb says what a TagCommand does.
type TagVerb uint8

// The verbs. The numbers are in the log.
const (
	GetBit TagVerb = iota
	CountBits
	// The others write.
	SetBit
	ClearBit
	CombineBits
	DeleteKeys
	AdoptPattern
	AbandonPattern
)

// TagCommand is one of the commands on keys that can be divided among shards.
// In a cluster, the only keys are the tags.
type TagCommand struct {
	Verb TagVerb
	// Key is the one to read or write, or a pattern for tags.
	Key    []byte  `json:",omitzero"`
	Offset uint64  `json:",omitzero"`
	Op     keys.Op `json:",omitzero"`
	// Others are the sources to combine, or the keys to delete.
	Others [][]byte `json:",omitzero"`
}

// TagReply is the number that Redis would give, unless the command was refused.
type TagReply struct {
	Number  uint64
	Refusal error
}

// RunTagCommands runs some commands in order, with nothing in between.
func (r *Replica) RunTagCommands(ctx context.Context, commands []TagCommand) ([]TagReply, error) {
	now := r.db.now().UnixMilli()
	if slices.ContainsFunc(commands, func(c TagCommand) bool { return c.Verb >= SetBit }) {
		if err := r.room(); err != nil && slices.ContainsFunc(commands, func(c TagCommand) bool { return c.Verb != DeleteKeys }) {
			return nil, err
		}
		return propose[[]TagReply](ctx, r, request{Kind: tagsRequest, Commands: commands, Now: now, NeedsAll: true}, nil)
	}
	if err := r.db.Sync(ctx); err != nil {
		return nil, err
	}
	numbers, err := merged(ctx, r.db.Current(), inquiry{Asks: tagBits, Commands: commands, Now: now}, addUp[uint64])
	replies := make([]TagReply, len(numbers))
	for i, n := range numbers {
		replies[i].Number = n
	}
	return replies, err
}

// ViewNames is ViewKeys for a reader of only what every shard has: which keys
// there are, their types and their expiries.
func (r *Replica) ViewNames(ctx context.Context, read func(*keys.Tx)) (err error) {
	defer object.Catch(&err)
	if err = r.db.Sync(ctx); err == nil {
		read(keys.Read(r.db.Current().catalog, r.db.executor, r.db.now().UnixMilli()))
	}
	return err
}

// Adoptions lists the patterns of the keys that bear on names.
func (v *Version) Adoptions() []keys.Adoption {
	return keys.Read(v.catalog, v.db.executor, v.db.now().UnixMilli()).Adoptions()
}

func (v *Version) readBitsAlone(commands []TagCommand, now int64) (own []uint64) {
	run := tagRun{catalog: v.catalog, tx: keys.Read(v.catalog, v.db.executor, now)}
	for _, command := range commands {
		n, _ := run.do(command)
		own = append(own, n)
	}
	return own
}

// tagRun is one shard's part in some commands.
type tagRun struct {
	catalog *catalog.Catalog
	tx      *keys.Tx
	begin   func() *keys.Tx
}

func (r *Replica) applyTagCommands(ctx context.Context, commands []TagCommand, now int64) (Outcome, error) {
	replies := make([]TagReply, len(commands))
	outcome := Outcome{reply: replies}
	_, err := r.db.applier.submit(ctx, &job{entry: []byte{}, debt: 64 * len(commands), apply: func(c *catalog.Catalog) error {
		run := tagRun{catalog: c, begin: func() *keys.Tx { return new(keys.Writer).Begin(c, r.db.executor, now) }}
		run.tx = run.begin()
		own := make([]uint64, len(commands))
		for i, command := range commands {
			own[i], replies[i].Refusal = run.do(command)
			outcome.namesErased = outcome.namesErased || command.Verb == SetBit && c.Erased.HasInteger(uint32(command.Offset))
		}
		run.tx.End()
		totals := c.Shard.Sum(append(own, uint64(c.Keys.Len()))...)
		if totals[len(commands)] > 0 {
			return errorf(ErrNotClustered, "a result would be a key that is no tag, which a cluster cannot hold")
		}
		for i := range replies {
			replies[i].Number = totals[i]
		}
		return nil
	}})
	return outcome, err
}

// do returns the shard's share of the reply. A refusal is the same on every shard.
func (run *tagRun) do(command TagCommand) (share uint64, refusal error) {
	c, k := run.catalog, run.tx.Key(command.Key)
	// What all shards know alike, the first one reports.
	once := func(n int) uint64 { return uint64(n * (1 - min(1, c.Shard.Index))) }
	switch command.Verb {
	case GetBit:
		return kernel.OneIf[uint64](k.Bit(command.Offset)), nil
	case CountBits:
		return k.Count(), nil
	case DeleteKeys:
		deleted := 0
		for _, name := range command.Others {
			if k := run.tx.Key(name); k.Exists() {
				k.Delete()
				deleted++
			}
		}
		return once(deleted), nil
	case AdoptPattern:
		found, err := run.tx.Adopt(keys.Adoption{Pattern: string(command.Key), Kind: Tag})
		return once(found), err
	case AbandonPattern:
		return 0, run.tx.Abandon(string(command.Key))
	}
	switch set := command.Verb == SetBit; {
	case !k.TakesUsers():
		return 0, errorf(ErrNotClustered, "in a cluster only a tag can be a key, and %.80q would be none; see throng adopt", command.Key)
	case command.Verb == CombineBits:
		length, err := run.combine(command)
		return once(int(length)), err
	case set && c.Erased.HasInteger(uint32(command.Offset)):
		return 0, nil
	default: // On the other shards, that only makes the tag and lengthens it.
		return kernel.OneIf[uint64](k.SetBit(command.Offset, set && c.Shard.Holds(bitmap.Key(command.Offset)))), nil
	}
}

// combine first gives each source the length that it has on the shard where it is longest.
func (run *tagRun) combine(command TagCommand) (length uint64, _ error) {
	c := run.catalog
	var sources []*keys.Key
	var own []uint64
	for _, name := range command.Others {
		k := run.tx.Key(name)
		sources, own = append(sources, k), append(own, k.Len(), kernel.OneIf[uint64](k.HoldsTextIDs()))
	}
	all := c.Shard.Max(own)
	for i := range sources {
		if all[2*i+1] > 0 {
			return 0, errorf(ErrTextIDs, "the tag '%s' holds IDs that are not integers below 2^32, so it has no bytes; use SEG.COUNT or SEG.IDS", command.Others[i])
		}
	}
	for i, k := range sources {
		if k.Len() < all[2*i] {
			k.SetBit(8*all[2*i]-1, false)
		}
	}
	result := run.tx.Key(command.Key)
	result.Combine(command.Op, sources)
	length = result.Len()
	// A complement has set the bits of the other shards too.
	run.tx.End()
	if e := c.Names.Exact(string(command.Key)); e != nil && command.Op == keys.Not {
		c.Names.Put(e.WithTag(c.Shard.Part(e.Tag)))
	}
	run.tx = run.begin()
	return length, nil
}
