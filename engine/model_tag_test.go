package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"
)

// Tags called t:... are there for good, and those called x:... come and go.

func (m *model) tagName() string { return fmt.Sprint(pick(m, "t:", "x:"), m.IntN(6)) }

func (m *model) tagsFrom(prefix string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.tags)), func(tag string) bool { return !strings.HasPrefix(tag, prefix) })
}

func (m *model) anyTag() string {
	if m.lasting {
		return pick(m, m.tagsFrom("t:")...)
	}
	return pick(m, m.tagsFrom("")...)
}

func (m *model) setTag(tag string, users []int, in bool) {
	s := make(set, len(universe))
	copy(s, m.tags[tag])
	for _, user := range users {
		s[user] = in
	}
	m.tags[tag] = s
}

// firstTags gives each form of block a tag, and then an overlay.
func (m *model) firstTags() {
	for i, shape := range []struct {
		share  float64
		length int
		layout Layout
	}{{0.006, 1, Auto}, {0.2, 40, Auto}, {0.03, 1, Auto}, {0.5, 1, Auto}, {0.02, 1, Both}, {0.05, 1, Roaring}} {
		tag, users, user := fmt.Sprint("t:", i), m.runs(0, len(universe), shape.share, shape.length), m.IntN(1<<16)
		m.write(Add{Tag: tag, IDs: idsOf(users), Create: true}, Pin{tag, shape.layout})
		m.then((*trial).survey)
		m.write(Add{Tag: tag, IDs: []string{universe[user]}}, Remove{tag, idsOf(users[:1])})
		m.then((*trial).survey)
		m.meet(append(users, user)...)
		m.setTag(tag, append(users, user), true)
		m.setTag(tag, users[:1], false)
	}
	// A user or two in each block make a thin extent.
	users := append(m.runs(chunkEdge+1500, chunkEdge+1515, 0.8, 1), m.user(), m.user())
	m.write(Add{Tag: "t:6", IDs: idsOf(users), Create: true})
	m.meet(users...)
	m.setTag("t:6", users, true)
}

func (m *model) createTag(tag string) []Change {
	m.setTag(tag, nil, true)
	return []Change{Add{Tag: tag, Create: true}, Pin{tag, pick(m, Auto, Auto, Dense, Roaring, Both)}}
}

func (m *model) writeTags() {
	var changes []Change
	for range 1 + m.IntN(12) {
		users := pick(m, m.fewUsers, m.fewUsers, m.fewUsers, m.fewUsers, m.users)()
		switch tag := m.anyTag(); m.IntN(12) {
		case 0, 1:
			if tag[0] == 'x' {
				changes = append(changes, Drop{tag})
				delete(m.tags, tag)
			}
		case 2, 3:
			changes = append(changes, m.createTag(m.tagName())...)
		case 4, 5, 6, 7:
			changes = append(changes, Remove{tag, idsOf(users)})
			m.setTag(tag, users, false)
		default:
			changes = append(changes, Add{Tag: tag, IDs: idsOf(users)})
			m.meet(users...)
			m.setTag(tag, users, true)
		}
	}
	m.write(changes...)
}

func (m *model) refusedWrite() {
	changes := []Change{Add{Tag: m.anyTag(), IDs: idsOf(m.users())}, Set{ID: universe[m.user()], Attribute: "word", Value: "lost"},
		Record{Event: "buy", ID: universe[m.user()], Time: m.occurrence("buy", m.day()).given}, Add{Tag: "typo", IDs: []string{"1"}}}
	m.then(func(r *trial) {
		_, err := r.db.Write(r.Context(), changes...)
		wantError(r, err, ErrUnknownName, `"typo"`)
	})
}

func (m *model) importTag() {
	tag, users, listed, replace, portable := m.tagName(), m.users(), m.fewUsers(), m.IntN(3) == 0, m.IntN(2) == 0
	if portable {
		users = slices.DeleteFunc(users, func(user int) bool { return user >= firstText })
	}
	m.write(m.createTag(tag)...)
	known, old := m.known.count(), m.tags[tag]
	if replace {
		delete(m.tags, tag)
	}
	m.meet(slices.Concat(users, listed)...)
	m.setTag(tag, users, true)
	want := Imported{
		NewUsers: m.known.count() - known, Tags: 1,
		Added:   where(func(user int) bool { return m.tags[tag][user] && !old[user] }).count(),
		Removed: where(func(user int) bool { return !m.tags[tag][user] && old[user] }).count(),
	}
	m.then(func(r *trial) {
		im := r.db.NewImport()
		if portable {
			source := roaring.New()
			for _, id := range idsOf(users) {
				n, _ := IntegerID(id)
				source.Add(n)
			}
			source.RunOptimize()
			data, err := source.ToBytes()
			must(r, errors.Join(err, im.AddRoaring(r.Context(), tag, data)))
		} else {
			must(r, im.Add(r.Context(), IDs{Texts: idsOf(users)}, tag))
		}
		must(r, im.Add(r.Context(), IDs{Texts: idsOf(listed)}))
		r.commit(im, CommitOptions{Replace: replace}, want)
	})
}
