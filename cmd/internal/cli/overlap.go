package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/throngdb/throng/cmd/internal/chart"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) overlapCommand() *cobra.Command {
	return asking(a, &cobra.Command{
		Use:     "overlap EXPR...",
		Short:   "Count the users that segments share, and those that each has alone",
		Example: "  throng overlap @vip @lapsed 'member AND email_ok'",
		Args: textArgs(func(_ *cobra.Command, args []string) error {
			if len(args) < 2 {
				return errors.New("an overlap needs two or more expressions; in the REPL, put commas between them")
			}
			return nil
		}),
	}, func(ctx context.Context, client throngv1.InsightServiceClient, args []string) (*throngv1.OverlapResponse, error) {
		return client.Overlap(ctx, &throngv1.OverlapRequest{Expressions: args, AsOf: a.asOf})
	}, drawOverlap)
}

// drawOverlap shades each cell by its part of the row's segment.
func drawOverlap(screen chart.Screen, reply *throngv1.OverlapResponse, expressions []string) string {
	table := chart.Table{Header: []string{"SEGMENT", "USERS", "ONLY"}, Texts: 1}
	for i, row := range reply.GetRows() {
		table.Header = append(table.Header, fmt.Sprint("#", i+1))
		cells := chart.Cells(fmt.Sprintf("#%d %s", i+1, oneLine(expressions[i])), grouped(row.GetCount()), grouped(row.GetExclusive()))
		for j, shared := range row.GetShared() {
			cell := chart.Cell{Text: "-"}
			if i != j {
				cell = chart.Cell{Text: grouped(shared), Style: chart.Shade(fraction(shared, row.GetCount()))}
			}
			cells = append(cells, cell)
		}
		table.Rows = append(table.Rows, cells)
	}
	return screen.Draw(table) + "\nIn any: " + grouped(reply.GetUnion()) + "\n"
}
