package cli

import (
	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) recordCommand() *cobra.Command {
	var create bool
	var at, amount string
	cmd := &cobra.Command{
		Use:     "record EVENT ID...",
		Short:   "Count one occurrence of an event for each user",
		Example: "  throng record --create check_in 17 18\n  throng record purchase 17 --time '2026-09-12 18:30' --amount 29.90",
		Args:    textArgs(cobra.MinimumNArgs(2)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkText(at, amount); err != nil {
				return err
			}
			var changes []*throngv1.Change
			for _, id := range args[1:] {
				record := &throngv1.Record{Event: args[0], Id: id, Time: at, Amount: amount, Create: create}
				changes = append(changes, &throngv1.Change{Change: &throngv1.Change_Record{Record: record}})
			}
			return a.write(cmd.Context(), ifMissing(create), changes...)
		},
	}
	cmd.Flags().StringVar(&at, "time", "", "an ISO date or `time`, local to the database unless it has a zone (default now)")
	cmd.Flags().StringVar(&amount, "amount", "", "a `number` for sum() to add up, such as a price")
	cmd.Flags().BoolVar(&create, "create", false, "make the event, and the database, if there is none")
	return cmd
}
