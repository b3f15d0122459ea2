package erasure

import (
	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
)

// CarryFeeds gives a restored catalog those of the live one's feeds that were
// exported since the backup's version. A restore does not turn their receivers
// back, so only they know what is out there.
//
// To such a feed, the users whom the restore loses are as good as erased, and it
// owes them an exit.
func CarryFeeds(live, restored *catalog.Catalog, since uint64) error {
	var r *removal
	for e := range live.Feeds.After("") {
		stale, _ := restored.Feeds.Find(e.Name)
		if sent := e.Feed.Latest().Version; stale == nil && sent < since || stale != nil && sent <= stale.Feed.Latest().Version {
			continue
		}
		if r == nil {
			r = newRemoval(live, Users{lost(live, restored), restored.Erased.Has})
		}
		carried, err := r.entry(*e)
		if err != nil {
			return err
		}
		if stale != nil {
			restored.Feeds.Delete(stale)
		}
		restored.Feeds.Put(&carried)
	}
	return nil
}

// lost returns the live users whom the restored catalog lacks, or has at another position.
func lost(live, restored *catalog.Catalog) *bitmap.Bitmap {
	absent, moved := live.Known.Difference(restored.Known), bitmap.NewBuilder(bitmap.AutoLayout)
	for position := range textPositions(live.Known.Difference(absent)) {
		if live.ID(position) != restored.ID(position) {
			moved.AddPosition(position)
		}
	}
	return absent.Union(moved.Bitmap())
}
