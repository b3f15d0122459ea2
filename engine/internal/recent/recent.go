// Package recent is a map that forgets what has not been used lately.
package recent

import "sync"

// Map holds values by key, within a budget. It is safe for concurrent use.
type Map[T any] struct {
	budget int64

	mu           sync.Mutex
	newer, older map[string]weighed[T] // each within half of the budget
	newerBytes   int64
}

type weighed[T any] struct {
	value *T
	bytes int64
}

const entryBytes = 128

// New returns a map of up to that many bytes.
func New[T any](budget int64) *Map[T] {
	return &Map[T]{budget: budget, newer: map[string]weighed[T]{}}
}

// Fits reports whether a value of that size would be kept.
func (m *Map[T]) Fits(key string, bytes int64) bool {
	return entryBytes+int64(len(key))+bytes <= m.budget/2
}

// Get returns a key's value, or nil.
func (m *Map[T]) Get(key string) *T {
	m.mu.Lock()
	defer m.mu.Unlock()
	w, ok := m.older[key]
	if ok {
		m.put(key, w)
	}
	return m.newer[key].value
}

// Put sets a key's value, if it fits.
func (m *Map[T]) Put(key string, value *T, bytes int64) {
	if m.Fits(key, bytes) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.put(key, weighed[T]{value, entryBytes + int64(len(key)) + bytes})
	}
}

func (m *Map[T]) put(key string, w weighed[T]) {
	m.newerBytes += w.bytes - m.newer[key].bytes
	if m.newerBytes > m.budget/2 {
		m.older, m.newer, m.newerBytes = m.newer, map[string]weighed[T]{}, w.bytes
	}
	delete(m.older, key)
	m.newer[key] = w
}

// Clear forgets everything.
func (m *Map[T]) Clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.older, m.newer, m.newerBytes = nil, map[string]weighed[T]{}, 0
}
