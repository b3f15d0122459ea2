package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/throngdb/throng/cmd/internal/chart"
	"github.com/throngdb/throng/grammar"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) userCommand() *cobra.Command {
	return asking(a, &cobra.Command{
		Use:   "user ID",
		Short: "Show a user's tags, attributes, events and saved segments",
		Args:  textArgs(cobra.ExactArgs(1)),
	}, func(ctx context.Context, client throngv1.InsightServiceClient, args []string) (*throngv1.GetUserResponse, error) {
		return client.GetUser(ctx, &throngv1.GetUserRequest{Id: args[0], AsOf: a.asOf})
	}, drawUser)
}

func drawUser(screen chart.Screen, reply *throngv1.GetUserResponse, _ []string) string {
	table := chart.Table{Header: []string{"NAME", "KIND", "VALUE"}, Texts: 3, Wrap: true}
	for _, tag := range reply.GetTags() {
		table.Add(grammar.QuoteName(tag), "tag")
	}
	for _, a := range reply.GetAttributes() {
		table.Add(grammar.QuoteName(a.GetName()), enumWord(a.GetKind()), a.GetValue())
	}
	for _, e := range reply.GetEvents() {
		history := fmt.Sprintf("%s× on %s", grouped(e.GetTimes()), e.GetLastDay())
		if e.GetDays() > 1 {
			history = fmt.Sprintf("%s× on %s days, %s to %s", grouped(e.GetTimes()), grouped(e.GetDays()), e.GetFirstDay(), e.GetLastDay())
		}
		if e.GetAmount() != "0" {
			history += ", sum " + e.GetAmount()
		}
		table.Add(grammar.QuoteName(e.GetName()), "event", history)
	}
	for _, name := range reply.GetSegments() {
		table.Add("@"+grammar.QuoteName(name), "segment")
	}
	return screen.Draw(table)
}
