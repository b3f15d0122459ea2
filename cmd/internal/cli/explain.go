package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/throngdb/throng/cmd/internal/chart"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "explain EXPR",
		Short:   "Show what each clause does to the count, and how it was run",
		Example: "  throng explain 'member AND age >= 30 AND NOT unsubscribed'",
		Args:    textArgs(cobra.ExactArgs(1)),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.explain(cmd.Context(), args[0]) },
	}
	a.addAsOfFlag(cmd)
	return cmd
}

func (a *app) explain(ctx context.Context, expression string) error {
	conn, err := a.conn(ctx, mustExist)
	if err != nil {
		return err
	}
	reply, err := throngv1.NewInsightServiceClient(conn).Waterfall(ctx, &throngv1.WaterfallRequest{Expression: expression, AsOf: a.asOf, Explain: true})
	if err != nil {
		return err
	}
	a.warn(reply.GetWarnings())
	run, chunks := reply.GetExplanation(), map[string]uint64{}
	var kernels []string
	for _, use := range run.GetKernels() {
		chunks[use.GetKernel()] = use.GetChunks()
		kernels = append(kernels, grouped(use.GetChunks())+" "+use.GetKernel())
	}
	if a.json {
		fields := jsonFields(run)
		fields["kernels"], fields["steps"], fields["input_bytes"] = chunks, jsonFields(reply)["steps"], reply.GetInputBytes()
		return a.printJSON(fields)
	}
	how := fmt.Sprintf("%s\n\nusers:    %s\nchunks:   %s\nkernels:  %s\nreads:    at most %s\nworkers:  %d\ntime:     %s",
		shownPlan(a.screen(), run.GetPlan()), grouped(run.GetCount()), cmp.Or(strings.Join(kernels, ", "), "none"),
		run.GetInstructionSet(), humanize.IBytes(reply.GetInputBytes()), run.GetWorkers(), milliseconds(time.Duration(run.GetNanoseconds())))
	_, err = fmt.Fprintf(a.stdout, "%s\n\n%s\n%s\n", printableLines(run.GetExpression()), a.screen().Draw(waterfallTable(reply)), printableLines(how))
	return err
}

// shownPlan cuts a plan short on a terminal, where one over a year of events
// would scroll the waterfall out of sight.
func shownPlan(screen chart.Screen, plan string) string {
	const most = 12
	lines := strings.Split(strings.TrimRight(plan, "\n"), "\n")
	if screen.Width > 0 && len(lines) > most+1 {
		lines = append(lines[:most], fmt.Sprintf("(%s more lines in a pipe or with --json)", grouped(uint64(len(lines)-most))))
	}
	return strings.Join(lines, "\n")
}

func waterfallTable(reply *throngv1.WaterfallResponse) chart.Table {
	table := chart.Table{Header: []string{"CLAUSE", "ALONE", "TOTAL", "CHANGE"}, Texts: 1, Wrap: true}
	var before uint64
	for i, step := range reply.GetSteps() {
		var change string
		switch running := step.GetRunning(); {
		case i == 0:
		case running < before:
			change = "-" + grouped(before-running)
		case running > before:
			change = "+" + grouped(running-before)
		default:
			change = "0"
		}
		before = step.GetRunning()
		table.Add(strings.TrimSpace(step.GetOperator()+" "+step.GetClause()), grouped(step.GetCount()), grouped(before), change)
		table.Bars = append(table.Bars, float64(before))
	}
	return table
}
