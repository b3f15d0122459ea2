package export

import (
	"context"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
)

// fileSet is all the files of an export. None takes its name until all of them
// are whole.
type fileSet struct {
	job     Job
	summary *Summary
	groups  []*parts
	outputs []*output
	// These are of the bitmap that is being written.
	bitmapBytes int
	lastByte    byte
}

func newFileSet(job Job) *fileSet { return &fileSet{job: job, summary: &Summary{Format: job.Format}} }

func (s *fileSet) write(message *throngv1.ExportResponse) error {
	rows := s.job.rowsOf(message)
	bits := engine.Bits{First: message.GetFirstBit(), Data: message.GetBits()}
	inBits := uint64(bits.Count())
	s.summary.add(message, uint64(rows.count)+inBits)
	if label := s.job.label(message); len(s.groups) == 0 || label != s.last().label {
		if err := s.end(); err != nil {
			return err
		}
		s.groups = append(s.groups, newParts(s, label, s.job.fieldsOf(message)))
		if err := s.last().next(); err != nil {
			return err
		}
	}
	if s.job.Format.IsBitmap() {
		data := message.GetData()
		if s.bitmapBytes += len(data); len(data) > 0 {
			s.lastByte = data[len(data)-1]
		}
		_, err := s.last().out.Write(data)
		return err
	}
	if inBits > 0 {
		return s.last().writeBits(bits, inBits)
	}
	return s.last().write(rows)
}

func (s *fileSet) last() *parts { return s.groups[len(s.groups)-1] }

func (s *fileSet) end() error {
	if len(s.groups) == 0 {
		return nil
	}
	// An import could not tell that byte from the line break that redis-cli adds.
	if s.job.Format == files.Redis && s.lastByte == '\n' && s.bitmapBytes < files.MaxRedisBytes {
		if _, err := s.last().out.Write([]byte{0}); err != nil {
			return err
		}
	}
	s.bitmapBytes, s.lastByte = 0, 0
	return s.last().end()
}

// commit gives every file its name. Once it has begun, Ctrl-C does not stop it.
func (s *fileSet) commit(ctx context.Context) error {
	if err := s.end(); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := s.removeStale(); err != nil { // first, so that no crash leaves them beside the new
		return err
	}
	for _, out := range s.outputs {
		if err := out.publish(); err != nil {
			s.withdraw()
			return err
		}
	}
	return s.last().out.syncDirectory()
}

// withdraw removes the files that have been given their names.
func (s *fileSet) withdraw() {
	for _, out := range s.outputs {
		out.withdraw()
	}
}

// discard removes whatever has not been published.
func (s *fileSet) discard() {
	for _, out := range s.outputs {
		out.discard()
	}
}
