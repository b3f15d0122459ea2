package cli

import (
	"strings"

	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

var attributeKinds = map[string]throngv1.Kind{
	"":         throngv1.Kind_KIND_UNSPECIFIED,
	"text":     throngv1.Kind_KIND_TEXT,
	"number":   throngv1.Kind_KIND_NUMBER,
	"date":     throngv1.Kind_KIND_DATE,
	"location": throngv1.Kind_KIND_LOCATION,
}

func (a *app) setCommand() *cobra.Command {
	var create bool
	var kindName string
	cmd := &cobra.Command{
		Use:   "set ID ATTR=VALUE...",
		Short: "Give a user's attributes their values",
		Long: "Give a user's attributes their values, all or none. ATTR= clears one. A new\n" +
			"attribute is a number or a date if its value reads as one, and otherwise text.",
		Example: "  throng set --create 17 country=DE age=34 birthday=1992-05-17\n" +
			"  throng set --create --type location 17 home=52.52,13.405",
		Args: textArgs(cobra.MinimumNArgs(2)),
		RunE: func(cmd *cobra.Command, args []string) error {
			kind, ok := attributeKinds[strings.ToLower(kindName)]
			if !ok {
				return usagef("%q is not a type: use text, number, date or location", kindName)
			}
			var changes []*throngv1.Change
			for _, assignment := range args[1:] {
				attribute, value, ok := strings.Cut(assignment, "=")
				if !ok || attribute == "" {
					return usagef("%.80q is not ATTR=VALUE", assignment)
				}
				set := &throngv1.Set{Id: args[0], Attribute: attribute, Value: value, Create: create, Kind: kind}
				changes = append(changes, &throngv1.Change{Change: &throngv1.Change_Set{Set: set}})
			}
			return a.write(cmd.Context(), ifMissing(create), changes...)
		},
	}
	cmd.Flags().BoolVar(&create, "create", false, "make the attributes, and the database, if there are none")
	cmd.Flags().StringVar(&kindName, "type", "", "the `kind` that the attributes must be: text, number, date or location")
	return cmd
}
