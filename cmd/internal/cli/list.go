package cli

import (
	"bufio"
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/throngdb/throng/grammar"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

type listing struct {
	Names      []listedName `json:"names"`
	KnownUsers uint64       `json:"known_users"`
	Version    uint64       `json:"version"`
}

type listedName struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	Users  uint64 `json:"users"`
	Layout string `json:"layout"`
	Forms  string `json:"forms"`
	Bytes  uint64 `json:"bytes"`
}

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "Show the names that expressions can use, with their sizes",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := a.client(cmd.Context(), mustExist)
			if err != nil {
				return err
			}
			return a.list(cmd.Context(), client)
		},
	}
}

func (a *app) list(ctx context.Context, client throngv1.SegmentServiceClient) error {
	all, err := listNames(ctx, client)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(all)
	}
	out := bufio.NewWriter(a.stdout)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tKIND\tUSERS\tLAYOUT\tHELD AS\tMEMORY")
	for _, n := range all.Names {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n",
			printable(grammar.QuoteName(n.Name)), n.Kind, grouped(n.Users), n.Layout, n.Forms, humanize.IBytes(n.Bytes))
	}
	table.Flush()
	if err := out.Flush(); err != nil {
		return err
	}
	a.notef("Known users: %s", grouped(all.KnownUsers))
	return nil
}

func listNames(ctx context.Context, client throngv1.SegmentServiceClient) (listing, error) {
	all := listing{Names: []listedName{}}
	for request := (&throngv1.ListNamesRequest{PageSize: 10_000}); ; {
		page, err := client.ListNames(ctx, request)
		if err != nil {
			return listing{}, err
		}
		all.KnownUsers, all.Version = page.GetKnownUsers(), page.GetVersion()
		for _, n := range page.GetNames() {
			all.Names = append(all.Names, listedName{
				Name:   n.GetName(),
				Kind:   enumWord(n.GetKind()),
				Users:  n.GetUsers(),
				Layout: enumWord(n.GetLayout()),
				Forms:  n.GetForms(),
				Bytes:  n.GetBytes(),
			})
		}
		if request.PageToken = page.GetNextPageToken(); request.PageToken == "" {
			return all, nil
		}
	}
}

// enumWord turns LAYOUT_DENSE into dense.
func enumWord(value fmt.Stringer) string {
	_, word, _ := strings.Cut(value.String(), "_")
	return strings.ToLower(word)
}
