package cluster

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// reader reads the log in order. JetStream announces each entry once it is safe,
// and the reader fetches those whose announcement it has missed.
type reader struct {
	*Node
	announced chan *nats.Msg
	next      uint64
	ahead     *entry   // was announced, and comes after next
	fetched   []*entry // in order, from next on
	behind    bool     // the last entry had to be fetched
	idle      *time.Timer

	// latest is for the nodes that missed the last announcements of a NATS leader
	// which has failed. No other server gives those out before the next is elected.
	mu     sync.Mutex
	latest []*entry
}

const (
	// idlePoll is how long the loss of the latest announcement can go unnoticed while
	// an entry is expected, and quietPoll how long while none is.
	idlePoll  = 100 * time.Millisecond
	quietPoll = 2 * time.Second
	// fetchRepeat is when a fetch is sent again, as it may have gone to a server that hangs.
	fetchRepeat = 50 * time.Millisecond
	latestKept  = 128
)

// read fails with errTrimmed at a gap.
func (r *reader) read() (*entry, error) {
	for len(r.fetched) == 0 {
		if err := r.Err(); err != nil {
			return nil, err
		}
		r.hear()
		if r.behind = r.ahead == nil || r.ahead.position > r.next; !r.behind {
			r.fetched = append(r.fetched, r.ahead)
		} else if err := r.catchUp(); err != nil {
			return nil, err
		}
	}
	e := r.fetched[0]
	r.fetched[0], r.fetched, r.next = nil, r.fetched[1:], r.next+1
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.latest) == latestKept {
		r.latest = slices.Delete(r.latest, 0, latestKept/2)
	}
	r.latest = append(r.latest, e)
	return e, nil
}

// end returns the position of the last entry that it has read.
func (r *reader) end() uint64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.latest) == 0 {
		return 0
	}
	return r.latest[len(r.latest)-1].position
}

// hear makes ahead the first announcement from next on, if one comes in time.
func (r *reader) hear() {
	r.idle.Reset(idlePoll)
	for start := time.Now(); r.ahead == nil || r.ahead.position < r.next; {
		if r.ahead = nil; r.behind && len(r.announced) == 0 {
			return
		}
		select {
		case m := <-r.announced:
			r.ahead = copiedEntry(m)
		case <-r.idle.C:
			if r.expects() || time.Since(start) > quietPoll {
				return
			}
			r.idle.Reset(idlePoll)
		case <-r.ctx.Done():
			return
		}
	}
}

// expects reports whether the next entry is known to exist, or is a vote that is waited for.
func (r *reader) expects() bool {
	isAhead := func(p *peer) bool { return max(p.read.Load(), p.version.Load()) >= r.next }
	return r.follower.published.Load() >= r.next || r.follower.awaited.Load() > 0 || slices.ContainsFunc(r.roster.view.Load().peers, isAhead)
}

// copiedEntry reads a message in which JetStream passes a stored one on.
func copiedEntry(m *nats.Msg) *entry {
	position, _ := strconv.ParseUint(m.Header.Get(jetstream.SequenceHeader), 10, 64)
	return newEntry(position, m.Header.Get(jetstream.SubjectHeader), m.Header, m.Data)
}

func (r *reader) catchUp() error {
	skips := r.fetchBatch()
	if len(r.fetched) == 0 && skips { // Only a single message is sure not to have lost its start.
		if e, _ := r.fetch(r.ctx, r.next, "log.>"); e != nil && e.position > r.next {
			return fmt.Errorf("the log skips from %d to %d: %w", r.next-1, e.position, errTrimmed)
		}
	}
	for _, p := range r.roster.view.Load().peers {
		if len(r.fetched) == 0 && !p.silent.Load() && p.read.Load() >= r.next {
			r.borrow(p)
		}
	}
	if r.behind = len(r.fetched) > 0; !r.behind && r.ahead != nil {
		r.pause(r.ctx, 5*time.Millisecond)
	}
	return nil
}

// take keeps an entry if it is the one that is needed next.
func (r *reader) take(e *entry) {
	if e.position == r.next+uint64(len(r.fetched)) {
		r.fetched = append(r.fetched, e)
	}
}

// fetchBatch asks any NATS server with a copy of the log, and reports whether it sent anything.
func (r *reader) fetchBatch() (sent bool) {
	inbox, err := r.nats.SubscribeSync(r.nats.NewInbox())
	if err != nil {
		return false
	}
	defer func() { _ = inbox.Unsubscribe() }()
	request := fmt.Appendf(nil, `{"seq":%d,"batch":512,"max_bytes":%d}`, r.next, 8*pieceBytes)
	for attempt := 0; attempt < 10 && !sent; attempt++ {
		err := r.nats.PublishRequest(jetstream.DefaultAPIPrefix+"DIRECT.GET."+r.log.CachedInfo().Config.Name, inbox.Subject, request)
		for m := new(nats.Msg); err == nil; {
			if m, err = inbox.NextMsg(fetchRepeat); err == nil && m.Header.Get("Status") != "" { // the end
				return sent
			} else if err == nil {
				sent = true
				r.take(copiedEntry(m))
			}
		}
	}
	return sent
}

// lentEntry is an entry on its way from one node to another.
type lentEntry struct {
	Position uint64
	Kind, ID string
	InParcel bool
	Data     []byte
}

func (r *reader) borrow(p *peer) {
	var lent []lentEntry
	if answer, err := r.ask(r.ctx, p, entriesQuestion, 0, strconv.AppendUint(nil, r.next, 10)); err == nil && gob.NewDecoder(bytes.NewReader(answer)).Decode(&lent) == nil {
		for _, e := range lent {
			r.take(&entry{e.Position, e.Kind, e.ID, e.InParcel, e.Data})
		}
	}
}

func (r *reader) lend(question []byte) ([]byte, error) {
	from, _ := strconv.ParseUint(string(question), 10, 64)
	lent := []lentEntry{}
	r.mu.Lock()
	for _, e := range r.latest {
		if e.position == from+uint64(len(lent)) {
			lent = append(lent, lentEntry{e.position, e.kind, e.id, e.inParcel, e.data})
		}
	}
	r.mu.Unlock()
	var answer bytes.Buffer
	err := gob.NewEncoder(&answer).Encode(lent)
	return answer.Bytes(), err
}
