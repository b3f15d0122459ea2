package engine

import (
	"cmp"
	"context"
	"io"

	"github.com/throngdb/throng/engine/internal/archive"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/wire"
)

// ErrBadBackup is a file that is no backup, or is cut off or damaged.
var ErrBadBackup = archive.ErrMalformed

// Backup writes the whole version to out, for Restore. It holds up no write,
// and needs memory only for one object at a time and a number for each.
func (v *Version) Backup(ctx context.Context, out io.Writer) error {
	if v.catalog.Scope() != nil {
		return errorf(ErrDenied, "a backup needs a token for all of the data")
	}
	contents := *v.catalog
	if v.isSpread() {
		staging := v.db.purger.openStaging()
		defer v.db.purger.closeStaging(staging)
		whole, err := v.joined(ctx, staging)
		if err != nil {
			return err
		}
		contents = *whole
	}
	contents.Epoch = "" // a secret, and a restore makes its own
	return v.archive(ctx, out, &contents)
}

func (v *Version) archive(ctx context.Context, out io.Writer, contents *catalog.Catalog) error {
	file, numbers := archive.NewWriter(out), map[*object.Object]uint64{}
	var buffer []byte
	save := func(o *object.Object) (_ uint64, err error) {
		if number, ok := numbers[o]; ok {
			return number, nil
		}
		numbers[o] = uint64(len(numbers))
		data := o.Peek()
		if data == nil {
			buffer, err = o.AppendStored(buffer[:0])
			data = buffer
		}
		if err = cmp.Or(err, ctx.Err(), v.ended()); err != nil {
			return 0, err
		}
		return numbers[o], file.Frame(archive.Object, data)
	}
	for record := range contents.Records() {
		w := wire.Writer{Save: save}
		w.Text(record.Name)
		record.New.Encode(&w)
		if err := cmp.Or(w.Err, ctx.Err()); err != nil {
			return err
		}
		if err := file.Frame(archive.Record, w.Bytes); err != nil {
			return err
		}
	}
	var end wire.Writer
	end.Uint(v.number)
	return cmp.Or(file.Frame(archive.End, end.Bytes), v.ended())
}

// VerifyBackup reads a backup, and checks that it is whole and undamaged.
func VerifyBackup(file io.Reader) error {
	return archive.Read(file, func(archive.Kind, []byte) error { return nil })
}
