package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/throngdb/throng/cmd/internal/chart"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) whyCommand() *cobra.Command {
	return asking(a, &cobra.Command{
		Use:     "why ID EXPR",
		Short:   "Show why a user does or does not match an expression",
		Example: "  throng why ann@example.com '@vip AND NOT unsubscribed'",
		Args:    textArgs(cobra.ExactArgs(2)),
	}, func(ctx context.Context, client throngv1.InsightServiceClient, args []string) (*throngv1.WhyResponse, error) {
		return client.Why(ctx, &throngv1.WhyRequest{Id: args[0], Expression: args[1], AsOf: a.asOf})
	}, drawReasons)
}

func drawReasons(screen chart.Screen, reply *throngv1.WhyResponse, args []string) string {
	table := chart.Table{Header: []string{"HOLDS", "CONDITION", "BECAUSE"}, Texts: 3, Wrap: true}
	for _, r := range reply.GetReasons() {
		holds := chart.Cell{Text: "no", Style: chart.Red}
		if r.GetHolds() {
			holds = chart.Cell{Text: "yes", Style: chart.Green}
		}
		condition := strings.Repeat("  ", int(r.GetDepth())) + r.GetCondition()
		table.Rows = append(table.Rows, []chart.Cell{holds, {Text: condition}, {Text: r.GetEvidence()}})
	}
	verdict := " does not match.\n\n"
	if reply.GetMember() {
		verdict = " matches.\n\n"
	}
	return printable(args[0]) + verdict + screen.Draw(table)
}
