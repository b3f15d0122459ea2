package cli

import (
	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) removeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove TAG ID...",
		Short: "Take users out of a tag",
		Long:  "Take users out of a tag. They stay known, so NOT TAG matches them.",
		Args:  textArgs(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			remove := &throngv1.Remove{Tag: args[0], Ids: args[1:]}
			return a.write(cmd.Context(), mustExist, &throngv1.Change{Change: &throngv1.Change_Remove{Remove: remove}})
		},
	}
}
