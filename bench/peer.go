package main

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// The names of the contenders, which head the columns.
const (
	inProcess  = "Throng"
	prepared   = "Throng prepared"
	overGRPC   = "Throng gRPC"
	goRoaring  = "Go roaring"
	kelindar   = "kelindar/bitmap"
	cRoaring   = "CRoaring"
	redisBitop = "Redis"
	clickHouse = "ClickHouse"
)

// A peer holds an audience and runs sequences on it.
type peer interface {
	// runs returns each way that the peer has to run a sequence.
	runs(sequence) []run
	// bytes returns the memory that the tags take, by the peer's own account.
	bytes() uint64
}

// A loader gives a peer its own copy of an audience, in parts that it works on
// in parallel if it can. The peer lasts until the next cleanUp.
type loader func(ctx context.Context, a *audience, parts int) (peer, error)

var peerKinds = []struct {
	key, name string
	// find fails with advice on installing the peer.
	find func(context.Context, *bench) (version string, load loader, err error)
}{
	{"roaring", goRoaring, linkedIn("github.com/RoaringBitmap/roaring/v2", loadGoRoaring)},
	{"kelindar", kelindar, linkedIn("github.com/kelindar/bitmap", loadKelindar)},
	{"croaring", cRoaring, findCRoaring},
	{"redis", redisBitop, findRedis},
	{"clickhouse", clickHouse, findClickHouse},
}

// optional returns the keys of the contenders that a run can leave out.
func optional() []string {
	keys := []string{grpcKey}
	for _, kind := range peerKinds {
		keys = append(keys, kind.key)
	}
	return keys
}

func (b *bench) findPeers(ctx context.Context) {
	b.loaders = map[string]loader{}
	for _, kind := range peerKinds {
		if slices.Contains(b.without, kind.key) {
			b.printf("- %s: left out\n", kind.name)
		} else if version, load, err := kind.find(ctx, b); err != nil {
			b.printf("- %s: **missing**: %v\n", kind.name, err)
		} else {
			b.printf("- %s: %s\n", kind.name, version)
			b.loaders[kind.name] = load
		}
	}
}

func (b *bench) has(peer string) bool {
	_, present := b.loaders[peer]
	return present
}

func linkedIn(module string, load loader) func(context.Context, *bench) (string, loader, error) {
	return func(context.Context, *bench) (string, loader, error) {
		if info, ok := debug.ReadBuildInfo(); ok {
			for _, dep := range info.Deps {
				if dep.Path == module {
					return dep.Version, load, nil
				}
			}
		}
		return "unknown version", load, nil
	}
}

func condaAdvice(pkg string) string {
	return fmt.Sprintf("install it with `micromamba install -c conda-forge %s` and activate that environment", pkg)
}

// A query is one question, as Throng and as the peers are asked it.
type query struct {
	name, expression string
	sequences        []string
}

// tags returns the names in a query that is written with symbols.
func (q query) tags() []string {
	return strings.FieldsFunc(q.expression, func(r rune) bool { return strings.ContainsRune(" ()&|^!", r) })
}

// enterPeers loads those of the named peers that are present, and enters them
// with every sequence of every query. It returns the memory that each takes.
func (b *bench) enterPeers(ctx context.Context, r *race, a *audience, queries []query, parts int, names ...string) (map[string]uint64, error) {
	bytes := map[string]uint64{}
	for _, name := range names {
		if !b.has(name) {
			continue
		}
		p, err := b.loaders[name](ctx, a, parts)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		bytes[name] = p.bytes()
		for _, q := range queries {
			for _, text := range q.sequences {
				s, err := a.parseSequence(text)
				if err != nil {
					return nil, err
				}
				r.enter(q.name, name, p.runs(s)...)
			}
		}
	}
	return bytes, nil
}

// inParallel adds up the answers for all parts. The caller works on the first.
func inParallel(parts int, answer func(part int) uint64) uint64 {
	if parts == 1 {
		return answer(0)
	}
	var sum atomic.Uint64
	var others sync.WaitGroup
	for part := 1; part < parts; part++ {
		others.Go(func() { sum.Add(answer(part)) })
	}
	// Go runs the newest goroutine next on this core, and idle cores are slow
	// to take that one. An empty one in its place frees the others at once.
	go func() {}()
	sum.Add(answer(0))
	others.Wait()
	return sum.Load()
}
