package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/throngdb/throng/grammar"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// counted is one count as --json prints it.
type counted struct {
	Expression string   `json:"expression"`
	Count      uint64   `json:"count"`
	Version    uint64   `json:"version"`
	Warnings   []string `json:"warnings,omitempty"`
}

func (a *app) countCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "count EXPR...",
		Short:   "Count the users who match each expression",
		Long:    "Count the users who match each expression, all at one version of the data.",
		Example: "  throng count 'member AND (active OR vip) AND NOT unsubscribed'",
		Args:    textArgs(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			a.countsOnce = len(args) == 1
			return a.count(cmd.Context(), args)
		},
	}
	a.addAsOfFlag(cmd)
	return cmd
}

// count prints every count or none, so that a line is never taken for another's.
func (a *app) count(ctx context.Context, expressions []string) error {
	client, err := a.client(ctx, mustExist)
	if err != nil {
		return err
	}
	reply, err := client.BatchCount(ctx, &throngv1.BatchCountRequest{Expressions: expressions, AsOf: a.asOf})
	if err != nil {
		return err
	}
	var mistakes []error
	for _, result := range reply.GetResults() {
		if e := result.GetError(); e != nil {
			mistakes = append(mistakes, &grammar.Error{
				Message: e.GetMessage(), Line: int(e.GetLine()), Column: int(e.GetColumn()), Excerpt: e.GetExcerpt(),
			})
		}
	}
	if mistakes != nil {
		return errors.Join(mistakes...)
	}
	for i, result := range reply.GetResults() {
		if err := a.printCount(counted{expressions[i], result.GetCount(), reply.GetVersion(), result.GetWarnings()}); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) printCount(c counted) error {
	a.warn(c.Warnings)
	if a.json {
		return a.printJSON(c)
	}
	_, err := fmt.Fprintln(a.stdout, c.Count)
	return err
}

// timedCount counts one expression, and measures the call as its user waits for it.
func (a *app) timedCount(ctx context.Context, client throngv1.SegmentServiceClient, expression string) (counted, time.Duration, error) {
	if err := checkText(expression); err != nil {
		return counted{}, 0, err
	}
	start := time.Now()
	reply, err := client.Count(ctx, &throngv1.CountRequest{Expression: expression, AsOf: a.asOf})
	return counted{expression, reply.GetCount(), reply.GetVersion(), reply.GetWarnings()}, time.Since(start), err
}
