package cli

import (
	"context"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

type listedFeed struct {
	Name       string `json:"name"`
	Holds      string `json:"holds"`
	Users      uint64 `json:"users"`
	Version    uint64 `json:"version"`
	Confirmed  bool   `json:"confirmed"`
	Expression string `json:"expression"`
}

func (a *app) feedsCommand() *cobra.Command {
	var drop string
	cmd := &cobra.Command{
		Use:   "feeds [--drop NAME]",
		Short: "Show or drop the baselines of export --changes",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkText(drop); err != nil {
				return usageError{err}
			}
			client, err := a.client(cmd.Context(), mustExist)
			if err != nil {
				return err
			}
			if !cmd.Flags().Changed("drop") {
				return a.listFeeds(cmd.Context(), client)
			}
			_, err = client.DropFeed(cmd.Context(), &throngv1.DropFeedRequest{Feed: drop})
			return err
		},
	}
	cmd.Flags().StringVar(&drop, "drop", "", "forget the feed with this `name`")
	return cmd
}

func (a *app) listFeeds(ctx context.Context, client throngv1.SegmentServiceClient) error {
	feeds := []listedFeed{}
	for request := new(throngv1.ListFeedsRequest); ; {
		page, err := client.ListFeeds(ctx, request)
		if err != nil {
			return err
		}
		if len(page.GetFeeds()) == 0 {
			break
		}
		for _, f := range page.GetFeeds() {
			holds := "ids"
			if f.GetPlatform() != throngv1.Platform_PLATFORM_UNSPECIFIED {
				holds = enumWord(f.GetPlatform())
			}
			feeds = append(feeds, listedFeed{f.GetName(), holds, f.GetUsers(), f.GetVersion(), f.GetConfirmed(), f.GetExpression()})
			request.After = f.GetName()
		}
	}
	if a.json {
		return a.printJSON(map[string][]listedFeed{"feeds": feeds})
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tHOLDS\tUSERS\tVERSION\tLAST EXPORT\tEXPRESSION")
	for _, f := range feeds {
		state := "unconfirmed"
		if f.Confirmed {
			state = "confirmed"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\t%s\n", printable(f.Name), f.Holds, grouped(f.Users), f.Version, state, printable(f.Expression))
	}
	return table.Flush()
}
