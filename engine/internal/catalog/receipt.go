package catalog

import (
	"github.com/tidwall/btree/v2"

	"github.com/throngdb/throng/engine/internal/wire"
)

// A receipt is kept for this many seconds, unless that many newer ones come first.
const (
	ReceiptSeconds = 24 * 60 * 60
	MaxReceipts    = 500_000
)

// Receipt is the outcome of a write that had an idempotency key.
type Receipt struct {
	// Key and Content are hashes, since either may name a user.
	Key, Content string
	// Time is the write's own clock reading, in Unix seconds.
	Time    int64
	Version uint64
	Reply   string
}

// Encode writes all but the key.
func (r *Receipt) Encode(w *wire.Writer) {
	w.Text(r.Content)
	w.Int(r.Time)
	w.Uint(r.Version)
	w.Text(r.Reply)
}

// DecodeReceipt reads what Encode wrote.
func DecodeReceipt(key string, r *wire.Reader) *Receipt {
	return &Receipt{key, r.Text(), r.Int(), r.Uint(), r.Text()}
}

// Receipts holds the recent ones.
type Receipts struct {
	byKey     *btree.Map[string, *Receipt]
	byVersion *btree.Table[*Receipt] // In a cluster, writes can share a version.
}

func newReceipts() Receipts {
	isOlder := func(a, b *Receipt) bool { return a.Version < b.Version || a.Version == b.Version && a.Key < b.Key }
	return Receipts{btree.NewMap[string, *Receipt](), btree.NewTableOptions(btree.TableOptions[*Receipt]{Less: isOlder})}
}

func (rs Receipts) fork() Receipts { return Receipts{rs.byKey.Clone(), rs.byVersion.Clone()} }

// Find returns the receipt that a key has at some time, or nil.
func (rs Receipts) Find(key string, now int64) *Receipt {
	if r := rs.byKey.Get(key); r != nil && now-r.Time < ReceiptSeconds {
		return r
	}
	return nil
}

// Add keeps a receipt, and forgets those that are by then too old or too many.
func (rs Receipts) Add(r *Receipt) {
	rs.put(r)
	for {
		oldest, _ := rs.byVersion.Front()
		if rs.byVersion.Len() <= MaxReceipts && r.Time-oldest.Time < ReceiptSeconds {
			return
		}
		rs.byVersion.Delete(oldest)
		rs.byKey.Delete(oldest.Key)
	}
}

func (rs Receipts) put(r *Receipt) {
	if old, replaced := rs.byKey.Set(r.Key, r); replaced {
		rs.byVersion.Delete(old)
	}
	rs.byVersion.Set(r)
}

func (rs Receipts) changes(old Receipts, yield func(Change) bool) bool {
	return treeChanges(old.byKey, rs.byKey, func(r *Receipt) string { return receiptRecord + r.Key }, yield)
}
