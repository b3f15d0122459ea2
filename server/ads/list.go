package ads

import (
	"crypto/sha256"
	"encoding/hex"
	"runtime"
	"strings"
	"sync"
)

// row is one user's hashed e-mail address and phone number.
type row [2]digest

// Dropped counts what was left out.
type Dropped struct {
	// Empty rows have no address, and Invalid ones none that is valid.
	Empty, Invalid uint64
	Duplicate      uint64
	// Shared rows are not removed, because members still have their addresses.
	Shared uint64
	// Claimed rows have an address that an earlier list of another side has.
	Claimed uint64
	// InvalidEmails and InvalidPhones count cells, also in rows that were kept.
	InvalidEmails, InvalidPhones uint64
}

// hashRows hashes a batch on all cores, since reading a phone number is slow.
func (f Form) hashRows(columns [][]string) []row {
	rows, workers := make([]row, len(columns[0])), runtime.GOMAXPROCS(0)
	var group sync.WaitGroup
	for w := range workers {
		group.Go(func() {
			for c, kind := range f.addresses() {
				for i := len(rows) * w / workers; i < len(rows)*(w+1)/workers; i++ {
					if cell := columns[c][i]; cell != "" {
						rows[i][kind] = f.hash(kind, cell)
					}
				}
			}
		})
	}
	group.Wait()
	return rows
}

// List makes the rows of one upload. To drop duplicates, it keeps a digest of
// each row that it has let through.
type List struct {
	// Form is the one that rows are written in.
	Form Form
	// Spared, if set, has the addresses to leave out.
	Spared *Spared
	// Claims, if set, keeps the list's addresses apart from those of other Sides.
	Claims Claims
	Side   uint32
	seen   map[digest]struct{}
}

// Add hashes a batch whose columns are in some form, and returns the columns of
// the rows that are kept.
func (l *List) Add(form Form, columns [][]string) (hashed [][]string, dropped Dropped) {
	if l.seen == nil {
		l.seen = map[digest]struct{}{}
	}
	rows, kinds := form.hashRows(columns), form.addresses()
	kept := rows[:0]
	for i, r := range rows {
		var invalid [2]uint64
		for c, kind := range kinds {
			if r[kind].missing() && strings.TrimSpace(columns[c][i]) != "" {
				invalid[kind] = 1
			}
		}
		dropped.InvalidEmails, dropped.InvalidPhones = dropped.InvalidEmails+invalid[email], dropped.InvalidPhones+invalid[phone]
		switch rest := l.Spared.without(r); {
		case r == row{} && invalid == [2]uint64{}:
			dropped.Empty++
		case r == row{}:
			dropped.Invalid++
		case rest == row{}:
			dropped.Shared++
		case !l.Claims.claim(rest, l.Side):
			dropped.Claimed++
		case !l.isNew(rest):
			dropped.Duplicate++
		default:
			kept = append(kept, rest)
		}
	}
	for _, kind := range l.Form.addresses() {
		hashed = append(hashed, spell(kept, kind))
	}
	return hashed, dropped
}

func (l *List) isNew(r row) bool {
	var both [2 * sha256.Size]byte
	copy(both[copy(both[:], r[email][:]):], r[phone][:])
	before := len(l.seen)
	l.seen[sha256.Sum256(both[:])] = struct{}{}
	return len(l.seen) > before
}

// spell returns one address of each row in hex, all cut from one string.
func spell(rows []row, kind int) []string {
	const width = 2 * sha256.Size
	digits := make([]byte, 0, len(rows)*width)
	for i := range rows {
		digits = hex.AppendEncode(digits, rows[i][kind][:])
	}
	joined, cells := string(digits), make([]string, len(rows))
	for i := range rows {
		if !rows[i][kind].missing() {
			cells[i] = joined[i*width:][:width]
		}
	}
	return cells
}

// Spared finds the addresses that must not be removed: show it those who leave,
// and then all who remain. Its memory follows the former alone.
type Spared struct{ remains map[digest]bool }

// Leaving notes the addresses of users who leave.
func (s *Spared) Leaving(form Form, columns [][]string) {
	if s.remains == nil {
		s.remains = map[digest]bool{}
	}
	for _, r := range form.hashRows(columns) {
		s.remains[r[email]], s.remains[r[phone]] = false, false
	}
}

// Remaining spares the addresses of users who remain.
func (s *Spared) Remaining(form Form, columns [][]string) {
	for _, r := range form.hashRows(columns) {
		for _, address := range r {
			if _, leaving := s.remains[address]; leaving {
				s.remains[address] = true
			}
		}
	}
}

func (s *Spared) without(r row) row {
	for kind, address := range r {
		if s != nil && s.remains[address] {
			r[kind] = digest{}
		}
	}
	return r
}
