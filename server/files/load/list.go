package load

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files/table"
)

// List is a file of IDs that are to be acted on, and not imported.
type List struct {
	// Path names the file; "-" is Stdin.
	Path  string
	Stdin io.Reader
	Table table.Options
	// IDColumn may be empty for a bare list.
	IDColumn string
}

// Read returns up to limit IDs, each as an import of the file would have it. It
// refuses a bare list on one line, which could as well be one row of a table.
func (list List) Read(ctx context.Context, limit int) (ids []string, _ error) {
	job := Job{Paths: []string{list.Path}, Stdin: list.Stdin, Table: list.Table, IDColumn: list.IDColumn, Tags: []string{"listed"}}
	l, err := newLoader(job, database{}, func(message *throngv1.ImportRequest) error {
		if message.GetTagBitmap() != nil {
			return errors.New("this is a bitmap; give the IDs as text")
		}
		some := message.GetTagRows().GetIds()
		if ids = append(ids, engine.IDs{Integers: some.GetIntegers(), Texts: some.GetTexts()}.Strings()...); len(ids) > limit {
			return fmt.Errorf("one call takes up to %d IDs", limit)
		}
		return nil
	})
	if err == nil {
		err = l.readAll(ctx)
	}
	if err != nil {
		return nil, err
	}
	if file := l.summary.Files[0]; file.oneLine && len(ids) > 1 {
		return nil, fmt.Errorf("%s: its one line could be several IDs or one row; put each ID on a line of its own, or use --raw if the line is one ID", file.Name)
	}
	return ids, nil
}
