package cli

import (
	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) saveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "save NAME EXPR",
		Short: "Name an expression, for others to use as @NAME",
		Long: "Name an expression, for others to use as @NAME. It replaces an earlier one of\n" +
			"that name, and always matches the current data.",
		Example: "  throng save vip 'sum(purchase IN LAST 365 DAYS) >= 200'\n  throng count '@vip AND NOT unsubscribed'",
		Args:    textArgs(cobra.ExactArgs(2)),
		RunE: func(cmd *cobra.Command, args []string) error {
			save := &throngv1.Save{Name: args[0], Expression: args[1]}
			return a.write(cmd.Context(), mustExist, &throngv1.Change{Change: &throngv1.Change_Save{Save: save}})
		},
	}
}
