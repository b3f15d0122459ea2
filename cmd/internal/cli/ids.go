package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/export"
)

// idsPerCall is the page size that a long listing asks for.
const idsPerCall = 100_000

func (a *app) idsCommand() *cobra.Command {
	var limit uint64
	var cursor string
	cmd := &cobra.Command{
		Use:     "ids EXPR",
		Short:   "List the users who match an expression",
		Long:    "List the users who match an expression, one to a line: integer IDs in order, then the others.",
		Example: "  throng ids 'vip AND NOT active' --limit 100",
		Args:    textArgs(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("limit") && limit == 0 {
				return usagef("--limit must be at least 1")
			}
			client, err := a.client(cmd.Context(), mustExist)
			if err != nil {
				return err
			}
			if limit == 0 && cursor == "" {
				return a.streamIDs(cmd.Context(), client, args[0])
			}
			return a.pageIDs(cmd.Context(), client, args[0], cmp.Or(limit, math.MaxUint64), cursor)
		},
	}
	cmd.Flags().Uint64Var(&limit, "limit", 0, "list at most `n` users, and give the cursor of the rest")
	cmd.Flags().StringVar(&cursor, "cursor", "", "go on from the `cursor` that an earlier listing gave")
	a.addAsOfFlag(cmd)
	return cmd
}

func (a *app) streamIDs(ctx context.Context, client throngv1.SegmentServiceClient, expression string) error {
	if !a.json {
		job := export.Job{Expressions: []string{expression}, AsOf: a.asOf, Path: "-", Stdout: a.stdout, Format: files.Text, Raw: true}
		summary, err := job.Run(ctx, client)
		if err == nil {
			a.warn(summary.Warnings)
		}
		return err
	}
	stream, err := client.Export(ctx, &throngv1.ExportRequest{Expression: expression, AsOf: a.asOf})
	if err != nil {
		return err
	}
	out := idPrinter{app: a}
	for {
		batch, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return out.finish("")
		}
		if err != nil {
			return err
		}
		if err := out.print(batch.GetIds().GetTexts(), batch); err != nil {
			return err
		}
	}
}

func (a *app) pageIDs(ctx context.Context, client throngv1.SegmentServiceClient, expression string, limit uint64, cursor string) error {
	out := idPrinter{app: a}
	for {
		page, err := client.ListIds(ctx, &throngv1.ListIdsRequest{
			Expression: expression, AsOf: a.asOf, PageSize: uint32(min(limit, idsPerCall)), PageToken: cursor,
		})
		if err != nil {
			return err
		}
		if err := out.print(page.GetIds(), page); err != nil {
			return err
		}
		limit, cursor = limit-uint64(len(page.GetIds())), page.GetNextPageToken()
		if limit == 0 || cursor == "" {
			return out.finish(cursor)
		}
	}
}

// idPrinter prints IDs as they arrive: as lines, or inside one JSON object.
type idPrinter struct {
	*app
	started  bool
	version  uint64
	warnings []string
}

// idsReply is a page of a listing, or a message of an export.
type idsReply interface {
	GetVersion() uint64
	GetWarnings() []string
}

const idsOpening = `{"ids":[`

func (p *idPrinter) print(ids []string, reply idsReply) error {
	if p.warnings == nil {
		p.warnings = reply.GetWarnings()
	}
	if p.version = reply.GetVersion(); len(ids) == 0 {
		return nil
	}
	if !p.json {
		_, err := fmt.Fprintln(p.stdout, strings.Join(ids, "\n"))
		return err
	}
	array, err := json.Marshal(ids)
	if err != nil {
		return err
	}
	lead := ","
	if !p.started {
		lead, p.started = idsOpening, true
	}
	_, err = fmt.Fprintf(p.stdout, "%s%s", lead, array[1:len(array)-1])
	return err
}

func (p *idPrinter) finish(cursor string) error {
	p.warn(p.warnings)
	if !p.json {
		if cursor != "" {
			p.notef("More follow: --cursor %s", cursor)
		}
		return nil
	}
	lead := idsOpening
	if p.started {
		lead = ""
	}
	rest, err := json.Marshal(struct {
		NextCursor string   `json:"next_cursor"`
		Version    uint64   `json:"version"`
		Warnings   []string `json:"warnings,omitempty"`
	}{cursor, p.version, p.warnings})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(p.stdout, "%s],%s\n", lead, rest[1:])
	return err
}
