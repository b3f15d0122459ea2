package engine

import (
	"fmt"
	"sync"

	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/wire"
	"github.com/throngdb/throng/store"
)

// rootRecord holds the log position and the last object ID. Its
// name sorts before the catalog's records, which need the pool that it sets up.
const rootRecord = " "

// checkpointer stores versions whole, so that the log can be trimmed. It writes
// only what differs from the last one: first the new objects, then in one batch
// the records that refer to them.
type checkpointer struct {
	store *store.Store
	pool  *object.Pool

	mu       sync.Mutex
	position uint64
	catalog  *catalog.Catalog // as stored; keeps the objects that it needs alive
}

// loadCheckpoint reads the catalog, but none of the objects.
func loadCheckpoint(s *store.Store, budget int64) (*checkpointer, error) {
	c := &checkpointer{store: s, catalog: catalog.New()}
	r := new(wire.Reader)
	err := s.Records(func(name string, value []byte) error {
		if r.Bytes = value; name == rootRecord {
			c.position, c.pool = r.Uint(), object.NewPool(s, budget, r.Uint())
			r.Resolve = c.pool.Handles().Resolve
			return r.Close()
		}
		if c.pool == nil {
			return fmt.Errorf("%w: the root record is missing", ErrDamaged)
		}
		return c.catalog.Load(name, r)
	})
	if err != nil {
		return nil, err
	}
	if c.pool == nil {
		first := catalog.New()
		c.pool, first.Epoch = object.NewPool(s, budget, 0), catalog.NewEpoch()
		return c, c.write(0, first)
	}
	return c, nil
}

// save stores v unless a later version is stored already.
func (c *checkpointer) save(v *Version) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.saveLocked(v)
}

// saveInBackground waits for the checkpoint before it, which holds back writers
// that outrun the disk. A failure stops the store, so the next write reports it.
func (c *checkpointer) saveInBackground(v *Version) {
	c.mu.Lock()
	go func() {
		defer c.mu.Unlock()
		_ = c.saveLocked(v)
	}()
}

func (c *checkpointer) saveLocked(v *Version) error {
	if v.number <= c.position {
		return nil
	}
	return c.write(v.number, v.catalog)
}

func (c *checkpointer) write(position uint64, next *catalog.Catalog) error {
	checkpoint := store.Checkpoint{Position: position, Records: map[string][]byte{}}
	added, dropped := wire.Writer{Save: c.pool.Keep}, wire.Writer{Save: c.pool.Keep}
	for change := range next.ChangesSince(c.catalog) {
		added.Bytes, dropped.Bytes = nil, dropped.Bytes[:0]
		if change.New != nil {
			change.New.Encode(&added)
		}
		if change.Old != nil {
			change.Old.Encode(&dropped)
		}
		checkpoint.Records[change.Name] = added.Bytes
	}
	if added.Err != nil {
		return added.Err
	}
	var root wire.Writer
	root.Uint(position)
	root.Uint(c.pool.LastID())
	checkpoint.Records[rootRecord] = root.Bytes
	checkpoint.Needed, checkpoint.Released = c.pool.Account(added.Objects, dropped.Objects)
	if err := c.store.Checkpoint(checkpoint); err != nil {
		return err
	}
	c.position, c.catalog = position, next
	// The checkpoint stands even if this fails, and the next write reports that.
	_ = c.pool.DeleteOrphans()
	return nil
}
