package cli

import (
	"strings"

	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) pinCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pin TAG auto|dense|roaring|both",
		Short: "Choose how a tag is held",
		Long:  "Choose how a tag is held. This changes its speed and its memory, never an answer.",
		Args:  textArgs(cobra.ExactArgs(2)),
		RunE: func(cmd *cobra.Command, args []string) error {
			layout := throngv1.Layout(throngv1.Layout_value["LAYOUT_"+strings.ToUpper(args[1])])
			if layout == throngv1.Layout_LAYOUT_UNSPECIFIED {
				return usagef("%q is not a layout: use auto, dense, roaring or both", args[1])
			}
			pin := &throngv1.Pin{Tag: args[0], Layout: layout}
			return a.write(cmd.Context(), mustExist, &throngv1.Change{Change: &throngv1.Change_Pin{Pin: pin}})
		},
	}
}
