package engine

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"time"

	"github.com/throngdb/throng/engine/internal/catalog"
)

// Once makes a write or an import safe to send again. For 24 hours, or until
// 500,000 later keys have been used, a repeat gets the first one's reply and
// changes nothing. A write that was refused does not use up its key.
type Once struct {
	// Key is up to 256 bytes. Empty means that there is none.
	Key string
	// Content is what the request held, or a hash of that. The same key with other
	// content fails with ErrKeyReused. For a write, nil stands for its changes.
	Content []byte

	made *catalog.Receipt // by the node that proposed the write
}

// ofImport keeps an import from passing for a write.
func (o Once) ofImport() Once {
	o.Content = append([]byte{0}, o.Content...)
	return o
}

func (o Once) receipt(now time.Time) (*catalog.Receipt, error) {
	if o.Key == "" {
		return o.made, nil
	}
	if len(o.Key) > catalog.MaxNameBytes {
		return nil, errorf(ErrInvalid, "the idempotency key has %d bytes, and the limit is %d", len(o.Key), catalog.MaxNameBytes)
	}
	key := sha256.Sum256([]byte(o.Key))
	// Salted with the key, which is not stored, so that short content cannot be guessed.
	content := sha256.New()
	content.Write([]byte(o.Key))
	content.Write(o.Content)
	return &catalog.Receipt{Key: string(key[:16]), Content: string(content.Sum(nil)[:16]), Time: now.Unix()}, nil
}

// repeats settles a job whose key has been used, and reports whether it was one.
func (j *job) repeats(c *catalog.Catalog) bool {
	if j.receipt == nil {
		return false
	}
	first := c.Receipts.Find(j.receipt.Key, j.receipt.Time)
	switch {
	case first == nil:
		return false
	case first.Content != j.receipt.Content:
		j.err = errorf(ErrKeyReused, "the idempotency key was used for other content, at version %d", first.Version)
	default:
		j.version, j.receipt = first.Version, first
	}
	return true
}

// submit commits an import. Apply fills in done, which for a repeat is set to what
// the first reported.
func (im *Import) submit(ctx context.Context, once Once, done *Imported, apply func(*catalog.Catalog) error) (version uint64, err error) {
	db, j := im.db, new(job)
	if j.receipt, err = once.ofImport().receipt(db.now()); err != nil {
		return 0, err
	}
	j.apply = func(c *catalog.Catalog) error {
		if c.Epoch != im.epoch {
			return errorf(ErrConflict, "the database was restored during the import")
		}
		if err := apply(c); err != nil {
			return err
		}
		if db.purger.handOver(im.overflow, j); j.receipt == nil {
			return nil
		}
		reply, err := json.Marshal(done)
		j.receipt.Reply = string(reply)
		return err
	}
	if version, err = db.applier.submit(ctx, j); err != nil || j.receipt == nil {
		return version, err
	}
	return version, json.Unmarshal([]byte(j.receipt.Reply), done)
}
