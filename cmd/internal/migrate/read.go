package migrate

import (
	"errors"
	"fmt"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/throngdb/throng/cmd/internal/source"
	"github.com/throngdb/throng/engine/keys"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// No command asks the source for more than a piece, so none keeps it busy for long.
const (
	scanCount    = 1000
	glanceBytes  = 1 << 10 // asked of every key, before its type and size are known
	pieceBytes   = 256 << 10
	pieceMembers = 2000
	memberBytes  = 64 // a guess, to size batches by
	batchBytes   = 4 << 20
	batchKeys    = 8000
)

// sighting is a key as one pass found it.
type sighting struct {
	*throngv1.KeyCopy
	record  *record
	kind    keys.Kind
	large   bool  // it is more than a piece, and has not been read
	problem error // why it cannot be taken
}

// reader reads keys from the source, and never writes to it.
type reader struct {
	*source.Conn
	// relative is set for Redis before 7.0, which tells only the time that is left.
	relative bool
}

func newReader(conn *source.Conn) *reader {
	_, err := conn.Do("PEXPIRETIME", "")
	return &reader{conn, source.Refused(err, "ERR")}
}

func (r *reader) askExpiry(name []byte) {
	if r.relative {
		r.Send("PTTL", name)
	} else {
		r.Send("PEXPIRETIME", name)
	}
}

// noteExpiry takes the reply to askExpiry, and reports whether the key is there.
func (r *reader) noteExpiry(s *sighting, reply any) bool {
	n, err := redis.Int64(reply, nil)
	switch {
	case err != nil:
		s.problem = err
	case n >= 0 && r.relative:
		s.Expiry = time.Now().UnixMilli() + n
	case n >= 0:
		s.Expiry = n
	}
	return n != -2
}

// scan yields each key that matches throughout, perhaps twice.
func (r *reader) scan(pattern string, yield func([]*sighting) error) error {
	for cursor := "0"; ; {
		reply, err := redis.Values(r.Do("SCAN", cursor, "MATCH", pattern, "COUNT", scanCount))
		var names [][]byte
		if err == nil {
			_, err = redis.Scan(reply, &cursor, &names)
		}
		if err == nil {
			err = r.read(names, yield)
		}
		if err != nil || cursor == "0" {
			return err
		}
	}
}

// read takes two commands for a short string, which most keys are.
func (r *reader) read(names [][]byte, yield func([]*sighting) error) error {
	for _, name := range names {
		r.Send("GETRANGE", name, 0, glanceBytes)
		r.askExpiry(name)
	}
	replies, err := r.Replies()
	if err != nil {
		return err
	}
	var short, others []*sighting
	for i, name := range names {
		s := &sighting{KeyCopy: &throngv1.KeyCopy{Name: name}, kind: keys.String}
		data, _ := replies[2*i].([]byte)
		switch {
		case !r.noteExpiry(s, replies[2*i+1]):
		case len(name) > keys.MaxKeyBytes:
			s.problem = fmt.Errorf("its name has %d bytes, and the limit is %d", len(name), keys.MaxKeyBytes)
			short = append(short, s)
		case len(data) == 0 || len(data) > glanceBytes: // a key that is missing reads as empty too
			others = append(others, s)
		default:
			s.take(replies[2*i])
			short = append(short, s)
		}
	}
	if err := yield(short); err != nil {
		return err
	}
	return r.readOthers(others, yield)
}

func (r *reader) readOthers(all []*sighting, yield func([]*sighting) error) error {
	for _, s := range all {
		r.Send("TYPE", s.Name)
		r.Send("STRLEN", s.Name)
		r.Send("ZCARD", s.Name)
	}
	replies, err := r.Replies()
	var unread, group []*sighting
	for i, size := 0, int64(0); err == nil && i < len(all); i++ {
		s := all[i]
		kind, refusal := redis.String(replies[3*i], nil)
		length, _ := replies[3*i+1].(int64)
		members, _ := replies[3*i+2].(int64)
		switch s.large = length > pieceBytes || members > pieceMembers; {
		case refusal != nil:
			s.problem = refusal
		case kind == "zset":
			s.kind = keys.Places
		case kind != "string" && kind != "none":
			s.problem = typeProblem(kind)
		}
		if s.large || s.problem != nil {
			unread = append(unread, s)
		} else if kind != "none" {
			group, size = append(group, s), size+length+members*memberBytes
		}
		if size >= batchBytes || i == len(all)-1 {
			err, group, size = r.readWhole(group, yield), nil, 0
		}
	}
	if err != nil {
		return err
	}
	return yield(unread)
}

func typeProblem(kind string) error {
	if kind == "bitmap" {
		return errors.New("its type is Redis's own bitmap, which cannot be read as a string")
	}
	return fmt.Errorf("its type is %.40s, which Throng does not have", kind)
}

// readWhole reads each value with one command, and so as of one moment.
func (r *reader) readWhole(group []*sighting, yield func([]*sighting) error) error {
	for _, s := range group {
		r.askValue(s, 0, 1)
		r.askExpiry(s.Name)
	}
	replies, err := r.Replies()
	if err != nil {
		return err
	}
	var present []*sighting
	for i, s := range group {
		if s.Expiry = 0; r.noteExpiry(s, replies[2*i+1]) {
			s.take(replies[2*i])
			present = append(present, s)
		}
	}
	return yield(present)
}

// askValue asks for a piece, and for some bytes or members after it.
func (r *reader) askValue(s *sighting, piece, more int) {
	if s.kind == keys.Places {
		r.Send("ZRANGE", s.Name, piece*pieceMembers, (piece+1)*pieceMembers-1+more, "WITHSCORES")
	} else {
		r.Send("GETRANGE", s.Name, piece*pieceBytes, (piece+1)*pieceBytes-1+more)
	}
}

// take makes a reply the key's whole value.
func (s *sighting) take(reply any) {
	p, err := parsePiece(reply)
	if s.large = len(p.data) > pieceBytes || len(p.members) > pieceMembers; s.large {
		return // it has just grown
	}
	if err == nil {
		t := newTally(s.kind)
		t.add(p)
		s.Data, s.Members = p.data, p.members
		s.Digest, err = t.sum()
	}
	if err != nil {
		s.problem = err
	}
}
