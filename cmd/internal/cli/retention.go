package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/throngdb/throng/cmd/internal/chart"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) retentionCommand() *cobra.Command {
	request, counts := new(throngv1.RetentionRequest), false
	cmd := asking(a, &cobra.Command{
		Use:   "retention EVENT",
		Short: "Show how many of each cohort came back",
		Long: "Put users in cohorts by the period in which they first had an event, and show how\n" +
			"many had the returning event in that period (+0) and in each one after it.",
		Example: "  throng retention purchase --period month\n  throng retention signup --returning visit --within \"country = 'DE'\"",
		Args: cobra.MatchAll(textArgs(cobra.ExactArgs(1)), func(cmd *cobra.Command, _ []string) error {
			return atLeastOne(cmd, "cohorts", "periods")
		}),
	}, func(ctx context.Context, client throngv1.InsightServiceClient, args []string) (*throngv1.RetentionResponse, error) {
		request.Event, request.AsOf = args[0], a.asOf
		return client.Retention(ctx, request)
	}, func(screen chart.Screen, reply *throngv1.RetentionResponse, _ []string) string {
		if len(reply.GetCohorts()) == 0 {
			return "No cohorts: nobody had the event in that time.\n"
		}
		through := ""
		for _, c := range reply.GetCohorts() {
			if c.GetSize() > 0 {
				through = cmp.Or(through, c.GetThrough())
			}
		}
		return screen.Draw(retentionTable(reply.GetCohorts(), counts)) + unfinishedNote(through)
	})
	flags := cmd.Flags()
	flags.StringVar(&request.Returning, "returning", "", "the `event` that counts as coming back (default the same)")
	flags.StringVar(&request.Expression, "within", "", "keep to the users who match an `expression`")
	flags.Var(periodFlag{&request.Period}, "period", "day, week, month or year (default week)")
	flags.StringVar(&request.Since, "since", "", "a `day` of the first cohort (default the latest cohorts)")
	flags.Uint32Var(&request.Cohorts, "cohorts", 0, "the most `rows` (default 10)")
	flags.Uint32Var(&request.Periods, "periods", 0, "the most `columns` (default as many as rows)")
	flags.BoolVar(&request.Recurring, "recurring", false, "put users in the cohort of every period in which they had the event")
	flags.BoolVar(&counts, "counts", false, "show users in place of percentages")
	return cmd
}

// retentionTable shades against the best of the later periods, since the first
// is often everyone.
func retentionTable(cohorts []*throngv1.Cohort, counts bool) chart.Table {
	table, best := chart.Table{Header: []string{"COHORT", "USERS"}, Texts: 1}, 1e-9
	for _, c := range cohorts {
		for k, returned := range c.GetReturned() {
			if k+2 == len(table.Header) {
				table.Header = append(table.Header, fmt.Sprint("+", k))
			}
			if k > 0 {
				best = max(best, fraction(returned, c.GetSize()))
			}
		}
	}
	for _, c := range cohorts {
		row := chart.Cells(c.GetLabel(), grouped(c.GetSize()))
		for _, returned := range c.GetReturned() {
			cell := chart.Cell{Text: percent(returned, c.GetSize()), Style: chart.Shade(min(1, fraction(returned, c.GetSize())/best))}
			if c.GetSize() == 0 {
				cell = chart.Cell{Text: "-"}
			} else if counts {
				cell.Text = grouped(returned)
			}
			row = append(row, cell)
		}
		if c.GetThrough() != "" && c.GetSize() > 0 {
			row[len(row)-1].Text += unfinishedMark
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}
