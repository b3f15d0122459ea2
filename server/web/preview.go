package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/table"
)

const (
	previewRows      = 5
	previewCellBytes = 100
)

// preview is the start of a file. A bare list has one column without a name,
// and a bitmap has none.
type preview struct {
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
}

func (s *site) preview(w http.ResponseWriter, r *http.Request, file upload) error {
	p, err := readPreview(r.Context(), file)
	if err != nil {
		err = fmt.Errorf("%s: %w", file.name, err)
	}
	if err = file.finish(err); err == nil {
		writeJSON(w, p)
	}
	return err
}

func readPreview(ctx context.Context, file upload) (preview, error) {
	p := preview{Columns: []string{}, Rows: [][]string{}}
	in, err := files.Source{Path: "-", Stdin: file.Stdin, Format: file.Format}.Open(ctx)
	if err != nil {
		return p, err
	}
	defer in.Close()
	if in.Format.IsBitmap() {
		return p, nil
	}
	file.Table.List, file.Table.Hidden = true, cmp.Or(file.Table.Hidden, table.SkipHidden)
	rows, err := table.NewReader(in, file.Table)
	if err != nil {
		return p, err
	}
	defer rows.Close()
	p.Columns = append(p.Columns, rows.Columns...)
	for range previewRows {
		cells, err := rows.Next()
		switch {
		case errors.Is(err, io.EOF):
			return p, nil
		case errors.As(err, new(*table.RowError)): // The import reports it.
			continue
		case err != nil:
			return p, err
		}
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = strings.ToValidUTF8(string(cell[:min(len(cell), previewCellBytes)]), "")
		}
		p.Rows = append(p.Rows, row)
	}
	return p, nil
}
