package engine

import (
	"slices"
	"strings"
)

// erase has users go, stay out of a write, and then be let back in as strangers.
func (m *model) erase() {
	users := slices.DeleteFunc(append(m.fewUsers(), m.runs(0, len(universe), pick(m, 0, 0.002, 0.05), pick(m, 1, 40))...), func(user int) bool {
		// The model's saved segments cannot be rewritten.
		return slices.ContainsFunc(m.saved, func(e expression) bool { return strings.Contains(e.text, "'"+universe[user]+"'") })
	})
	before, ids, tag := m.known.count(), idsOf(users), m.anyTag()
	for _, user := range users {
		m.known[user], m.seen[user], m.personaOf[user] = false, false, 0
	}
	for tag := range m.tags {
		m.setTag(tag, users, false)
	}
	m.submitted = slices.DeleteFunc(m.submitted, func(user int) bool { return !m.seen[user] })
	want := before - m.known.count()
	m.then(func(r *trial) {
		if done := erase(r, r.db, ids...); done.Users != want {
			r.Fatalf("%d users were erased, want %d", done.Users, want)
		}
		write(r, r.db, Add{Tag: tag, IDs: ids})
		wantSound(r, r.db)
		unerase(r, r.db, ids...)
	})
}
