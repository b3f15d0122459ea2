package cli

import (
	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) dropCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "drop NAME|@NAME",
		Short: "Delete a name and its data, or a saved segment",
		Long: "Delete a tag, an attribute or an event with its data, or the saved segment @NAME.\n" +
			"Its users stay known. Whatever a saved segment uses cannot be dropped.",
		Args: textArgs(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			drop := &throngv1.Drop{Name: args[0]}
			return a.write(cmd.Context(), mustExist, &throngv1.Change{Change: &throngv1.Change_Drop{Drop: drop}})
		},
	}
}
