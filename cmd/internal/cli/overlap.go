package cli

import (
	"context"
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
		Args:    textArgs(cobra.MinimumNArgs(2)),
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
			if cells = append(cells, chart.Cell{Text: grouped(shared), Style: chart.Shade(fraction(shared, row.GetCount()))}); i == j {
				cells[len(cells)-1] = chart.Cell{Text: "-"}
			}
		}
		table.Rows = append(table.Rows, cells)
	}
	return screen.Draw(table) + "\nIn any: " + grouped(reply.GetUnion()) + "\n"
}
