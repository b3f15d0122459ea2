package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain EXPR",
		Short: "Count an expression and show how it was run",
		Args:  textArgs(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			client, err := a.client(cmd.Context(), mustExist)
			if err != nil {
				return err
			}
			return a.explain(cmd.Context(), client, args[0])
		},
	}
	a.addAsOfFlag(cmd)
	return cmd
}

func (a *app) explain(ctx context.Context, client throngv1.SegmentServiceClient, expression string) error {
	reply, err := client.Explain(ctx, &throngv1.ExplainRequest{Expression: expression, AsOf: a.asOf})
	if err != nil {
		return err
	}
	a.warn(reply.GetWarnings())
	chunks := map[string]uint64{}
	var kernels []string
	for _, use := range reply.GetKernels() {
		chunks[use.GetKernel()] = use.GetChunks()
		kernels = append(kernels, grouped(use.GetChunks())+" "+use.GetKernel())
	}
	if a.json {
		fields := map[string]any{
			"expression":      reply.GetExpression(),
			"count":           reply.GetCount(),
			"version":         reply.GetVersion(),
			"plan":            reply.GetPlan(),
			"kernels":         chunks,
			"instruction_set": reply.GetInstructionSet(),
			"workers":         reply.GetWorkers(),
			"nanoseconds":     reply.GetNanoseconds(),
		}
		if warnings := reply.GetWarnings(); len(warnings) > 0 {
			fields["warnings"] = warnings
		}
		return a.printJSON(fields)
	}
	text := fmt.Sprintf("%s\n\n%s\n\nusers:    %s\nchunks:   %s\nkernels:  %s\nworkers:  %d\ntime:     %s",
		reply.GetExpression(), strings.TrimRight(reply.GetPlan(), "\n"), grouped(reply.GetCount()),
		cmp.Or(strings.Join(kernels, ", "), "none"), reply.GetInstructionSet(), reply.GetWorkers(),
		milliseconds(time.Duration(reply.GetNanoseconds())))
	_, err = fmt.Fprintln(a.stdout, printableLines(text))
	return err
}
