package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/throngdb/throng/cmd/internal/chart"
	"github.com/throngdb/throng/grammar"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

type listing struct {
	Names         []listedName    `json:"names"`
	SavedSegments []listedSegment `json:"saved_segments"`
	KnownUsers    uint64          `json:"known_users"`
	Version       uint64          `json:"version"`
}

type listedName struct {
	Name     string `json:"name"`
	Kind     string `json:"kind"`
	Users    uint64 `json:"users"`
	Layout   string `json:"layout"`
	Forms    string `json:"forms"`
	Bytes    uint64 `json:"bytes"`
	FirstDay string `json:"first_day,omitempty"`
	LastDay  string `json:"last_day,omitempty"`
}

type listedSegment struct {
	Name       string `json:"name"`
	Expression string `json:"expression"`
}

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "Show the names that expressions can use, and the saved segments",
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
	fmt.Fprint(out, a.screen().Draw(namesTable(all.Names)))
	printSaved(out, all.SavedSegments)
	if err := out.Flush(); err != nil {
		return err
	}
	a.notef("Known users: %s", grouped(all.KnownUsers))
	return nil
}

func namesTable(names []listedName) chart.Table {
	table := chart.Table{Header: []string{"NAME", "KIND", "USERS", "LAYOUT", "HELD AS", "MEMORY", "DAYS"}, Texts: 7, Wrap: true}
	for _, n := range names {
		days := "-"
		if n.FirstDay != "" {
			days = n.FirstDay + " to " + n.LastDay
		}
		table.Add(grammar.QuoteName(n.Name), n.Kind, grouped(n.Users), n.Layout, n.Forms, humanize.IBytes(n.Bytes), days)
	}
	return table
}

// printSaved indents an expression's later lines, so that none passes for a name.
func printSaved(out io.Writer, segments []listedSegment) {
	if len(segments) > 0 {
		fmt.Fprintln(out, "\nSAVED SEGMENTS")
	}
	for _, s := range segments {
		lines := strings.NewReplacer("\r\n", "\n    ", "\n", "\n    ").Replace(strings.TrimSpace(s.Expression))
		fmt.Fprintln(out, printableLines("@"+grammar.QuoteName(s.Name)+" = "+lines))
	}
}

func listNames(ctx context.Context, client throngv1.SegmentServiceClient) (listing, error) {
	all := listing{Names: []listedName{}, SavedSegments: []listedSegment{}}
	for request := (&throngv1.ListNamesRequest{PageSize: 10_000}); ; {
		page, err := client.ListNames(ctx, request)
		if err != nil {
			return listing{}, err
		}
		all.KnownUsers, all.Version = page.GetKnownUsers(), page.GetVersion()
		for _, n := range page.GetNames() {
			if n.GetKind() == throngv1.Kind_KIND_SAVED_SEGMENT {
				all.SavedSegments = append(all.SavedSegments, listedSegment{n.GetName(), n.GetExpression()})
				continue
			}
			all.Names = append(all.Names, listedName{
				Name:     n.GetName(),
				Kind:     enumWord(n.GetKind()),
				Users:    n.GetUsers(),
				Layout:   enumWord(n.GetLayout()),
				Forms:    n.GetForms(),
				Bytes:    n.GetBytes(),
				FirstDay: n.GetFirstDay(),
				LastDay:  n.GetLastDay(),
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
