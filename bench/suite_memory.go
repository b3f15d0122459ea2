package main

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

const (
	memoryBudget = "2GiB"
	emailBudget  = "256MiB"
	// At 100 million users, this many half-filled tags take 8 GiB.
	manyDenseTags = 690
)

// memoryJobs are what -job chooses from.
var memoryJobs = map[string]func(*memoryReport, context.Context) error{
	"dense": (*memoryReport).denseTags, "emails": (*memoryReport).emails,
	"thin": (*memoryReport).thinTags, "uuids": (*memoryReport).uuids,
}

func memoryJobNames() []string { return slices.Sorted(maps.Keys(memoryJobs)) }

// memorySuite gives a server more than its budget.
func memorySuite(ctx context.Context, b *bench) error {
	m := &memoryReport{bench: b, rows: [][]string{{"Job", "Budget", "Seconds", "Server's peak MB"}}}
	var err error
	for _, name := range memoryJobNames() {
		if m.budget = memoryBudget; b.memoryJob == "" || b.memoryJob == name {
			err = errors.Join(err, b.scope(func() error { return memoryJobs[name](m, ctx) }))
		}
	}
	b.printf("\n## Memory\n\nEach job has a new `throng serve`, unless it is a whole command, whose time is a median. Every count is checked.\n")
	b.printTable(m.rows)
	return err
}

type memoryReport struct {
	*bench
	budget string // for the next servers
	rows   [][]string
}

// job times a server from its start to the end of some work, and then kills it.
func (m *memoryReport) job(ctx context.Context, title, dir string, work func(*runningServer) error) error {
	if _, err := m.buildThrong(ctx); err != nil {
		return err
	}
	return m.scope(func() error {
		start := time.Now()
		s, err := m.serve(ctx, dir, "--memory", m.budget, "--query-timeout", "1h")
		if err == nil {
			err = work(s)
			m.rows = append(m.rows, []string{title, m.budget, figure(time.Since(start).Seconds()), figure(peakMB(s.cmd))})
		}
		if err != nil {
			return fmt.Errorf("%s: %w", title, err)
		}
		return nil
	})
}

func wantCount(ctx context.Context, expression string, want int) func(*runningServer) error {
	return func(s *runningServer) error {
		reply, err := s.Count(ctx, &throngv1.CountRequest{Expression: expression})
		if err == nil && reply.GetCount() != uint64(want) {
			err = fmt.Errorf("counted %d, want %d", reply.GetCount(), want)
		}
		return err
	}
}

// importDense imports random tags, and returns how many users are in an odd
// number of them.
func (m *memoryReport) importDense(ctx context.Context, s *runningServer, names []string) (odd int, _ error) {
	stream, err := s.Import(ctx)
	if err != nil {
		return 0, err
	}
	random, parity := m.random(), make([]uint64, m.users/64)
	for _, name := range names {
		data := make([]byte, 8*len(parity))
		for i := range parity {
			word := random.Uint64()
			parity[i] ^= word
			binary.LittleEndian.PutUint64(data[8*i:], word)
		}
		for at := 0; at < len(data) && err == nil; at += 1 << 20 {
			piece := &throngv1.TagBitmap_Redis{Redis: data[at:min(len(data), at+1<<20)]}
			err = stream.Send(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_TagBitmap{
				TagBitmap: &throngv1.TagBitmap{Tag: name, Bitmap: piece, RedisOffset: uint32(at)}}})
		}
	}
	for _, word := range parity {
		odd += bits.OnesCount64(word)
	}
	// A failed Send says only that the stream has ended. The reply has the cause.
	_ = stream.Send(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_Commit{Commit: &throngv1.Commit{}}})
	_, err = stream.CloseAndRecv()
	return odd, err
}

func (m *memoryReport) denseTags(ctx context.Context) error {
	var databases []sizedDatabase
	for _, tags := range []int{manyDenseTags / 10, manyDenseTags} {
		names, size := numbered("t", 1, tags), figure(float64(tags*m.users/8)/(1<<30))+" GiB"
		dir, err := m.tempDir()
		if err != nil {
			return err
		}
		var odd int
		err = m.job(ctx, fmt.Sprintf("Import %d tags, %s", tags, size), dir, func(s *runningServer) (err error) {
			odd, err = m.importDense(ctx, s, names)
			return err
		})
		if err != nil {
			return err
		}
		err = errors.Join(
			m.job(ctx, "Count the XOR of them all", dir, wantCount(ctx, strings.Join(names, " ^ "), odd)),
			m.recovery(ctx, dir, names))
		if err != nil {
			return err
		}
		databases = append(databases, sizedDatabase{dir, size})
	}
	return m.firstCounts(ctx, "t1 AND t2", databases...)
}

// recovery leaves nearly as much log as there can be between two checkpoints.
func (m *memoryReport) recovery(ctx context.Context, dir string, tags []string) error {
	const writes, perWrite = 110, 10_000
	random, inLast := m.random(), map[string]bool{}
	err := m.job(ctx, fmt.Sprintf("Write %d scattered users, and be killed", writes*perWrite), dir, func(s *runningServer) error {
		for i := range writes {
			add := &throngv1.Add{Tag: tags[i%len(tags)], Create: true}
			for range perWrite {
				add.Ids = append(add.Ids, strconv.Itoa(random.IntN(m.users)))
			}
			if i == writes-1 {
				add.Tag = "newest"
				for _, id := range add.GetIds() {
					inLast[id] = true
				}
			}
			if _, err := s.Write(ctx, &throngv1.WriteRequest{Changes: []*throngv1.Change{{Change: &throngv1.Change_Add{Add: add}}}}); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return m.job(ctx, "Recover, and count the last write", dir, wantCount(ctx, "newest", len(inLast)))
}

type sizedDatabase struct{ dir, size string }

// firstCounts times whole commands, each of which opens its database. The
// databases take turns, after a round that recovers them.
func (m *memoryReport) firstCounts(ctx context.Context, expression string, databases ...sizedDatabase) error {
	times := make([][]time.Duration, len(databases))
	for round := range 1 + m.rounds {
		for i, db := range databases {
			c, err := m.throng(ctx, "--db", db.dir, "count", expression)
			if err != nil {
				return err
			} else if round > 0 {
				times[i] = append(times[i], c.elapsed)
			}
		}
	}
	for i, db := range databases {
		slices.Sort(times[i])
		m.rows = append(m.rows, []string{"`throng count '" + expression + "'` on " + db.size + ", whole command", "", figure(times[i][m.rounds/2].Seconds()), ""})
	}
	return nil
}

// importCSV imports generated rows into a new database.
func (m *memoryReport) importCSV(ctx context.Context, title, header string, rows int, appendRow func([]byte, int) []byte, flags ...string) (dir string, _ error) {
	file, fileErr := m.writeCSV(header, rows, appendRow)
	dir, dirErr := m.tempDir()
	if err := errors.Join(fileErr, dirErr); err != nil {
		return "", err
	}
	return dir, m.job(ctx, title, dir, func(s *runningServer) error {
		_, err := m.throng(ctx, append([]string{"--server", s.address, "import", file, "--id", "id"}, flags...)...)
		return err
	})
}

func (m *memoryReport) uuids(ctx context.Context) error {
	users, high, low := m.users/2, m.draw("high"), m.draw("low")
	dir, err := m.importCSV(ctx, fmt.Sprintf("Import %d UUIDs", users), "id", users, func(line []byte, row int) []byte {
		x, y := high.at(row), low.at(row)
		return fmt.Appendf(line, "%08x-%04x-%04x-%04x-%012x", x>>32, x>>16&0xffff, x&0xffff, y>>48, y&(1<<48-1))
	}, "--tag", "a")
	if err != nil {
		return err
	}
	return m.job(ctx, "Count them", dir, wantCount(ctx, "a", users))
}

// emails imports at three sizes, to show that memory does not follow.
func (m *memoryReport) emails(ctx context.Context) (err error) {
	m.budget = emailBudget
	for _, users := range []int{m.users / 100, m.users / 10, m.users / 10 * 3} {
		err = errors.Join(err, m.scope(func() error {
			dir, err := m.importCSV(ctx, fmt.Sprintf("Import %d rows of `%s`", users, profileHeader), profileHeader, users, m.appendProfile)
			if err != nil {
				return err
			}
			return m.job(ctx, "Find one address", dir, wantCount(ctx, "email = '"+m.profile(users / 2)[1]+"'", 1))
		}))
	}
	return err
}

func (m *memoryReport) thinTags(ctx context.Context) error {
	const perTag, first, span = 1000, 100_000_000, 900_000_000
	tags, id, seen, users := m.users/perTag, m.draw("id"), make([]uint64, span/64), 0
	dir, err := m.importCSV(ctx, fmt.Sprintf("Import %d tags of %d nine-digit IDs", tags, perTag), "id,tag", tags*perTag, func(line []byte, row int) []byte {
		n := id.at(row) % span
		users += int(^seen[n/64] >> (n % 64) & 1)
		seen[n/64] |= 1 << (n % 64)
		return strconv.AppendInt(append(strconv.AppendUint(line, first+n, 10), ",t"...), int64(row/perTag), 10)
	}, "--tag-column", "tag")
	if err != nil {
		return err
	}
	var again time.Duration
	err = m.job(ctx, "Count the union of them all, twice", dir, func(s *runningServer) error {
		count := wantCount(ctx, "any('t*')", users)
		first, start := count(s), time.Now()
		second := count(s)
		again = time.Since(start)
		return errors.Join(first, second)
	})
	m.rows = append(m.rows, []string{"The second of those counts", m.budget, figure(again.Seconds()), ""})
	return errors.Join(err, m.firstCounts(ctx, "t0 AND t1", sizedDatabase{dir, fmt.Sprint(tags, " tags")}))
}
