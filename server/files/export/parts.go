package export

import (
	"cmp"
	"fmt"
	"math"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server/files"
)

const (
	// maxParts keeps the parts' numbers to four digits, so that they sort.
	maxParts = 9999
	// It takes billions of users to fill that many parts of largePart rows.
	largePart = 500_000
	// uncut stands for a part's number in a file that is not cut into parts.
	uncut = 0
)

// parts writes one group of an export, as one file or several.
type parts struct {
	*Group
	set    *fileSet
	label  string
	fields []field
	// These belong to the last part. A bitmap has no writer.
	out    *output
	writer rowWriter
	room   uint64
}

func newParts(set *fileSet, label string, fields []field) *parts {
	p := &parts{Group: new(Group), set: set, label: label, fields: fields}
	set.summary.Groups = append(set.summary.Groups, p.Group)
	return p
}

// path returns the name of a part, counting from 1, or of the whole file.
func (p *parts) path(number int) string {
	job := &p.set.job
	name, label := files.SplitName(job.Path), p.label
	if number != uncut {
		label += fmt.Sprintf(".part%04d", number)
	}
	if job.Audience != nil && job.Changes != nil {
		name.Extension = cmp.Or(name.Extension, ".csv")
	}
	return name.Stem + label + name.Extension + name.Suffix
}

// next ends the current part, if there is one, and starts another.
func (p *parts) next() (err error) {
	job, summary := &p.set.job, p.set.summary
	if job.MaxRows > 0 && (max(summary.Users, 1)-1)/job.MaxRows >= maxParts {
		return fmt.Errorf("%d users would make more than %d parts; raise --max-rows", summary.Users, maxParts)
	}
	if len(p.Files) == maxParts { // The users were not counted first.
		return fmt.Errorf("the export needs more than %d parts; raise --max-rows", maxParts)
	}
	if err := p.end(); err != nil {
		return err
	}
	path := p.path(uncut)
	if job.MaxRows > 0 {
		path = p.path(len(p.Files) + 1)
	}
	if p.out, err = createOutput(path, job.Stdout); err != nil {
		return err
	}
	p.set.outputs, p.Files, summary.Files = append(p.set.outputs, p.out), append(p.Files, path), append(summary.Files, path)
	p.writer, p.room = newRowWriter(job, p.fields, p.out, &summary.Guarded), cmp.Or(job.MaxRows, math.MaxUint64)
	return nil
}

func (p *parts) end() error {
	if p.out == nil {
		return nil
	}
	if writer := p.writer; writer != nil {
		p.writer = nil // Of many groups, only one holds buffers.
		if err := writer.close(); err != nil {
			return err
		}
	}
	return p.out.finish()
}

func (p *parts) write(r rows) error {
	for r.count > 0 {
		if p.room == 0 {
			if err := p.next(); err != nil {
				return err
			}
		}
		n := min(uint64(r.count), p.room)
		if err := p.writer.write(r.take(int(n))); err != nil {
			return err
		}
		p.room, p.Rows = p.room-n, p.Rows+n
	}
	return nil
}

// writeBits writes count users of a format that has lines.
func (p *parts) writeBits(bits engine.Bits, count uint64) error {
	if count > p.room { // A part ends among them.
		return p.write(rows{count: int(count), integers: bits.List()})
	}
	p.room, p.Rows = p.room-count, p.Rows+count
	return p.writer.(*lineWriter).writeBits(bits)
}
