package ingest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gomodule/redigo/redis"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/resp/frame"
)

// AsideKey names the hash in Redis that keeps the bad entries, by their IDs. They
// stay out of Throng, where an erasure could not tell whom they are about.
func (f *Follower) AsideKey() string { return f.Stream + ":" + f.Group + ":rejected" }

// quoted is how an entry starts in that hash: as redis-cli reads it. Its reason follows.
func (e entry) quoted() string {
	var text []byte
	for _, field := range e.fields {
		text = append(frame.AppendWord(text, []byte(field)), ' ')
	}
	return string(text) + "# "
}

// apply commits a batch. A bad entry is stored before the bookmark passes it, and
// stays set aside if a crash comes between, so that the operator can add it again
// without its counting twice.
func (f *Follower) apply(ctx context.Context, batch []entry) error {
	next := position{f.at.consumer, batch[len(batch)-1].id, f.at.passed + int64(len(batch))}
	var lost []string
	args := redis.Args{f.AsideKey()}
	for _, e := range batch {
		args = append(args, e.id.String())
	}
	earlier, err := redis.Strings(f.stream.Do("HMGET", args...))
	if err != nil {
		return err
	}
	changes, bad := map[int]*throngv1.StreamEntry{}, map[int]string{}
	for i, e := range batch {
		if len(e.fields) == 0 {
			lost = append(lost, e.id.String())
		} else if earlier[i] != "" && strings.HasPrefix(earlier[i], e.quoted()) {
			continue
		} else if parsed, err := f.Format.parse(e); err != nil {
			bad[i] = err.Error()
		} else {
			changes[i] = parsed
		}
	}
	for {
		if err := f.setAside(batch, bad); err != nil {
			return err
		}
		request := &throngv1.IngestRequest{Lost: uint64(len(lost)), SetAside: uint64(len(batch) - len(lost) - len(changes))}
		order := slices.Sorted(maps.Keys(changes))
		for _, i := range order {
			request.Entries = append(request.Entries, changes[i])
		}
		refusals, err := f.commit(ctx, request, next)
		if err != nil {
			return err
		} else if len(refusals) == 0 {
			break
		}
		clear(bad)
		for at, reason := range refusals {
			bad[order[at]] = reason
			delete(changes, order[at])
		}
	}
	if len(lost) > 0 {
		f.Warn("Entries trimmed or deleted while they were pending: " + strings.Join(lost, " ") + ".")
	}
	return nil
}

// setAside stores the entries of a batch that have reasons, and warns of the first.
func (f *Follower) setAside(batch []entry, reasons map[int]string) error {
	if len(reasons) == 0 {
		return nil
	}
	args, order := redis.Args{f.AsideKey()}, slices.Sorted(maps.Keys(reasons))
	for _, i := range order {
		args = append(args, batch[i].id.String(), batch[i].quoted()+reasons[i])
	}
	if _, err := f.stream.Do("HSET", args...); err != nil {
		return err
	}
	others := ""
	if len(order) > 1 {
		others = fmt.Sprintf(" (and %d more)", len(order)-1)
	}
	f.Warn(fmt.Sprintf("Set aside %v%s: %s", batch[order[0]].id, others, reasons[order[0]]))
	return nil
}
