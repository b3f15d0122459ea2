package keyspace

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
)

// MaxExpected is how many keys Expect takes.
const MaxExpected = 32

// Expect starts fetching what Find will read for some keys. The way to a cell is a
// chain of cache misses, so each link is taken for all of them together. It loads
// no page.
func (s *Space) Expect(keys [][]byte) {
	var ranks [MaxExpected]uint64
	var backlogs [MaxExpected]*backlog
	for i, key := range keys {
		ranks[i] = xxhash.Sum64(key)
	}
	for i := range keys {
		backlogs[i] = s.shards[ranks[i]>>shardShift].inline.state.Load()
	}
	for _, b := range backlogs[:len(keys)] {
		if b.line != nil {
			kernel.PrefetchValue(b.line)
		}
		kernel.PrefetchAll(object.Raw(b.table.starts[:min(len(b.table.starts), 32)]))
	}
	var places [MaxExpected]int
	for i, key := range keys {
		places[i] = backlogs[i].table.pageOf(ranks[i], key)
	}
	probes := make([]probe, 0, 2*MaxExpected)
	for i := range keys {
		if pages := backlogs[i].table.pages; len(pages) > 0 {
			p := pages[places[i]]
			if probes = append(probes, probe{rank: ranks[i], object: p.base}); p.recent != nil {
				probes = append(probes, probe{rank: ranks[i], object: p.recent})
			}
		}
	}
	fetch(probes)
}

// probe is a search for a rank in a stored run.
type probe struct {
	rank   uint64
	object *object.Object
	data   []byte
	run    run
	at     int
}

func fetch(probes []probe) {
	for i := range probes {
		probes[i].data = probes[i].object.Peek()
	}
	probes = slices.DeleteFunc(probes, func(p probe) bool { return p.data == nil })
	for i := range probes {
		kernel.PrefetchAll(probes[i].data[:8])
	}
	for i := range probes {
		p := &probes[i]
		p.run = viewRun(p.data)
		kernel.PrefetchAll(object.Raw(p.run.ranks[max(len(p.run.ranks)-1, 0):]))
	}
	for i := range probes {
		p := &probes[i]
		at := p.run.guess(p.rank)
		kernel.PrefetchAll(object.Raw(p.run.ranks[max(at-8, 0):min(at+16, len(p.run.ranks))]))
	}
	found := probes[:0]
	for i := range probes {
		p := &probes[i]
		if p.at = p.run.seek(p.rank); p.at < len(p.run.ranks) && p.run.ranks[p.at] == p.rank {
			kernel.PrefetchValue(&p.run.ends[p.at])
			found = append(found, *p)
		}
	}
	for i := range found {
		p := &found[i]
		cell := p.run.rest[p.run.offset(p.at):p.run.ends[p.at]]
		kernel.PrefetchAll(cell[:min(len(cell), 128)])
		kernel.PrefetchValue(&cell[len(cell)-1])
	}
}
