package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// noneOrTwo accepts a name and its setting, or nothing to list the settings.
func noneOrTwo(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	return textArgs(cobra.ExactArgs(2))(cmd, args)
}

func (a *app) expireCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "expire [TAG WHEN]",
		Short: "Have a tag dropped at some time, or list those that will be",
		Long: "Have a tag dropped after a length of time (90s, 15m, 12h, 30d), at a date or time, or never.\n" +
			"Its name is then unknown, so a query that uses it fails.",
		Example: "  throng expire spring_sale 30d\n  throng expire spring_sale never",
		Args:    noneOrTwo,
		RunE: func(cmd *cobra.Command, args []string) error {
			client, err := a.admin(cmd.Context(), mustExist)
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return a.listLifetimes(cmd.Context(), client, "expires", (*throngv1.Lifetime).GetExpires)
			}
			reply, err := client.SetExpiry(cmd.Context(), &throngv1.SetExpiryRequest{Tag: args[0], When: args[1]})
			return a.reportVersion(reply.GetVersion(), err)
		},
	}
}

func (a *app) retainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "retain [EVENT DAYS]",
		Short: "Have an event keep only its recent days, or list those that do",
		Long: "Have an event keep only today and that many days before it, or with forever every day.\n" +
			"Older days are deleted at once, and from then on as they age.",
		Example: "  throng retain page_view 90d\n  throng retain page_view forever",
		Args:    noneOrTwo,
		RunE:    func(cmd *cobra.Command, args []string) error { return a.retain(cmd.Context(), args) },
	}
}

func (a *app) retain(ctx context.Context, args []string) error {
	var days uint64
	if len(args) > 0 && args[1] != "forever" {
		var err error
		if days, err = strconv.ParseUint(strings.TrimSuffix(args[1], "d"), 10, 32); err != nil || days == 0 {
			return usagef("%.40q is not a number of days such as 90d, or forever", args[1])
		}
	}
	client, err := a.admin(ctx, mustExist)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		return a.listLifetimes(ctx, client, "keeps", func(life *throngv1.Lifetime) string {
			if life.GetDays() == 0 {
				return ""
			}
			return fmt.Sprintf("%dd", life.GetDays())
		})
	}
	reply, err := client.SetRetention(ctx, &throngv1.SetRetentionRequest{Event: args[0], Days: uint32(days)})
	return a.reportVersion(reply.GetVersion(), err)
}

func (a *app) reportVersion(version uint64, err error) error {
	if err != nil || !a.json {
		return err
	}
	return a.printJSON(map[string]uint64{"version": version})
}

// listLifetimes prints a line for each name for which setting gives any text.
func (a *app) listLifetimes(ctx context.Context, client throngv1.AdminServiceClient, label string, setting func(*throngv1.Lifetime) string) error {
	for request := new(throngv1.ListLifetimesRequest); ; {
		page, err := client.ListLifetimes(ctx, request)
		if len(page.GetLifetimes()) == 0 {
			return err
		}
		for _, life := range page.GetLifetimes() {
			switch request.After = life.GetName(); {
			case setting(life) == "":
			case a.json:
				err = a.printJSON(map[string]string{"name": life.GetName(), label: setting(life)})
			default:
				_, err = fmt.Fprintln(a.stdout, printable(life.GetName()+"\t"+setting(life)))
			}
			if err != nil {
				return err
			}
		}
	}
}
