package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

var timeZoneKeys = []string{"timezone", "time-zone", "time_zone"}

func (a *app) configCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "config [get|set] [KEY [VALUE]]",
		Short: "Show or change the database's settings",
		Long: "Show every setting, show one, or change one. The settings are:\n\n" +
			"  timezone  the IANA zone that days follow. Set it before the first event.",
		Example: "  throng config timezone Europe/Berlin",
		Args:    textArgs(cobra.MaximumNArgs(3)),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.config(cmd.Context(), args) },
	}
}

func (a *app) config(ctx context.Context, args []string) error {
	verb := ""
	if len(args) > 0 && (args[0] == "get" || args[0] == "set") {
		verb, args = args[0], args[1:]
	}
	switch {
	case len(args) > 0 && !slices.Contains(timeZoneKeys, strings.ToLower(args[0])):
		return usagef("%.80q is not a setting: use timezone", args[0])
	case len(args) == 2 && verb != "get":
		zone := &throngv1.SetTimeZone{Name: args[1]}
		return a.write(ctx, mayCreate, &throngv1.Change{Change: &throngv1.Change_SetTimeZone{SetTimeZone: zone}})
	case len(args) < 2 && verb != "set":
		return a.showConfig(ctx, len(args) == 0)
	}
	return usagef("give a key to show a setting, or a key and a value to change it")
}

func (a *app) showConfig(ctx context.Context, withKeys bool) error {
	client, err := a.client(ctx, mustExist)
	if err != nil {
		return err
	}
	reply, err := client.GetConfig(ctx, &throngv1.GetConfigRequest{})
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(map[string]string{"timezone": reply.GetTimeZone()})
	}
	line := reply.GetTimeZone()
	if withKeys {
		line = "timezone " + line
	}
	_, err = fmt.Fprintln(a.stdout, printable(line))
	return err
}
