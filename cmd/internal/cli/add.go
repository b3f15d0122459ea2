package cli

import (
	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) addCommand() *cobra.Command {
	var create bool
	cmd := &cobra.Command{
		Use:     "add TAG ID...",
		Short:   "Put users in a tag",
		Example: "  throng add --create vip 17 ann@example.com\n  throng ids 'active AND member' | xargs throng add vip",
		Args:    textArgs(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			add := &throngv1.Add{Tag: args[0], Ids: args[1:], Create: create}
			return a.write(cmd.Context(), ifMissing(create), &throngv1.Change{Change: &throngv1.Change_Add{Add: add}})
		},
	}
	cmd.Flags().BoolVar(&create, "create", false, "make the tag, and the database, if there is none")
	return cmd
}
