package keys

import (
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/erasure"
	"github.com/throngdb/throng/engine/internal/keyspace"
)

// Erase takes users out of the keys that an event or a location follows. Tags are
// entries, and in other keys nothing says that an offset or a member is a user.
func Erase(c *catalog.Catalog, users erasure.Users) {
	tx := &Tx{catalog: c}
	hasFollowers := false
	for _, a := range tx.Adoptions() {
		hasFollowers = hasFollowers || a.Kind != catalog.TagKind
	}
	if !hasFollowers {
		return
	}
	var items []keyspace.Item
	for item := range c.Keys.From(0) {
		for _, f := range tx.followersOf(string(item.Key)) {
			if f.isDay() == (item.Kind == String) && scrub(&item.Value, users) {
				items = append(items, item)
				break
			}
		}
	}
	c.Keys = c.Keys.With(items).Folded()
}

func scrub(v *keyspace.Value, users erasure.Users) (changed bool) {
	if old := v.Members; old != nil {
		members := old.Scrubbed(func(name []byte) bool { return users.HasID(string(name)) })
		if v.Members = members; members.Len() == 0 {
			*v = keyspace.Value{}
		}
		return members != old
	}
	old := bitsOf(*v).Bitmap()
	bits := old.Scrubbed(users.Positions)
	if v.Bits != nil {
		v.Bits = keyspace.Stored(bits)
	} else {
		v.Inline = bits.AppendBytes(nil, 0, v.Length)
	}
	return bits != old
}
