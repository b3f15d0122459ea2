package export

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
)

// maxParts keeps the parts' numbers to four digits, so that they sort.
const maxParts = 9999

// parts writes an export as one file or several. None takes its name until all
// of them are whole.
type parts struct {
	job     Job
	summary *Summary
	outputs []*output
	// These belong to the last output. A bitmap has no writer.
	writer rowWriter
	room   uint64

	written uint64
}

func newParts(job Job, summary *Summary) (*parts, error) {
	if job.MaxRows > 0 && summary.Users > 0 && (summary.Users-1)/job.MaxRows >= maxParts {
		return nil, fmt.Errorf("%d users would make more than %d parts; raise --max-rows", summary.Users, maxParts)
	}
	p := &parts{job: job, summary: summary}
	return p, p.next()
}

// path returns the name of a part, counting from 1.
func (p *parts) path(number int) string {
	if p.job.MaxRows == 0 {
		return p.job.Path
	}
	name := files.SplitName(p.job.Path)
	return fmt.Sprintf("%s.part%04d%s%s", name.Stem, number, name.Extension, name.Suffix)
}

// next ends the current part, if there is one, and starts another.
func (p *parts) next() error {
	if err := p.end(); err != nil {
		return err
	}
	path := p.path(len(p.outputs) + 1)
	out, err := createOutput(path, p.job.Stdout)
	if err != nil {
		return err
	}
	p.outputs, p.summary.Files = append(p.outputs, out), append(p.summary.Files, path)
	p.writer, p.room = newRowWriter(p.job, out, &p.summary.Guarded), p.job.MaxRows
	if p.room == 0 {
		p.room = ^uint64(0)
	}
	return nil
}

func (p *parts) end() error {
	if len(p.outputs) == 0 {
		return nil
	}
	if p.writer != nil {
		if err := p.writer.close(); err != nil {
			return err
		}
	}
	return p.outputs[len(p.outputs)-1].finish()
}

func (p *parts) write(message *throngv1.ExportResponse) error {
	if p.writer == nil {
		_, err := p.outputs[0].Write(message.GetData())
		return err
	}
	integers, texts := message.GetIds().GetIntegers(), message.GetIds().GetTexts()
	for len(integers)+len(texts) > 0 {
		if p.room == 0 {
			if err := p.next(); err != nil {
				return err
			}
		}
		i := min(uint64(len(integers)), p.room)
		t := min(uint64(len(texts)), p.room-i)
		if err := p.writer.write(integers[:i], texts[:t]); err != nil {
			return err
		}
		integers, texts = integers[i:], texts[t:]
		p.room, p.written = p.room-i-t, p.written+i+t
	}
	return nil
}

// commit gives every part its name.
func (p *parts) commit(ctx context.Context) error {
	if err := p.end(); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, out := range p.outputs {
		if err := out.publish(); err != nil {
			return err
		}
	}
	if err := p.removeStale(); err != nil {
		return err
	}
	return p.outputs[0].syncDirectory()
}

// removeStale deletes the further parts of an earlier export under the same
// name. A reader of all the parts would take their users for current ones.
func (p *parts) removeStale() error {
	for number := len(p.outputs) + 1; p.job.MaxRows > 0; number++ {
		if err := os.Remove(p.path(number)); errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return err
		}
		p.summary.Removed = append(p.summary.Removed, p.path(number))
	}
	return nil
}

// discard removes whatever has not been published.
func (p *parts) discard() {
	for _, out := range p.outputs {
		out.discard()
	}
}
