package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files/table"
)

func (a *app) eraseCommand() *cobra.Command {
	var wait bool
	cmd := &cobra.Command{
		Use:   "erase ID...",
		Short: "Remove users from everything, and keep them out",
		Long: "Remove users and all of their data in one step, which cannot be undone. Later imports\n" +
			"and writes skip them until 'throng unerase'. Exports and backups that are under way fail.",
		Example: "  throng erase --wait ann@example.com\n  throng erase --file requests.txt\n  throng ids closed_account | throng erase -",
	}
	cmd.Flags().BoolVar(&wait, "wait", false, "return only once the database's files are clear of them")
	a.runWithIDs(cmd, func(ctx context.Context, client throngv1.AdminServiceClient, ids []string) error {
		stream, err := client.Erase(ctx)
		if err != nil {
			return err
		}
		reply, err := sendIDs(stream, ids, func(ids []string) *throngv1.EraseRequest { return &throngv1.EraseRequest{Ids: ids, Wait: wait} })
		if err != nil {
			return err
		}
		return a.reportErasure(reply)
	})
	return cmd
}

func (a *app) reportErasure(reply *throngv1.EraseResponse) error {
	a.notef("Erased %s.", quantity(reply.GetErased(), "user"))
	if n := reply.GetErasedBefore(); n > 0 {
		a.notef("Already erased: %s.", quantity(n, "ID"))
	}
	a.noteList(quantity(reply.GetUnknown(), "unknown ID")+", kept out from now on all the same", reply.GetUnknownIds())
	a.noteList("Saved segments that no longer name them", reply.GetRewrittenSegments())
	a.noteList("Saved segments that still quote a value that only they had", reply.GetQuotingSegments())
	a.noteList("Feeds that keep an ID or address until they have exported its exit", reply.GetOwingFeeds())
	if !a.json {
		return nil
	}
	return a.printJSON(map[string]any{
		"version": reply.GetVersion(), "erased": reply.GetErased(), "erased_before": reply.GetErasedBefore(), "unknown": reply.GetUnknown(),
		"unknown_ids": jsonList(reply.GetUnknownIds()), "rewritten_segments": jsonList(reply.GetRewrittenSegments()),
		"quoting_segments": jsonList(reply.GetQuotingSegments()), "owing_feeds": jsonList(reply.GetOwingFeeds()),
	})
}

// jsonList keeps an empty list from being printed as null.
func jsonList(texts []string) []string { return append([]string{}, texts...) }

// noteList shows the first few of some texts, if there are any.
func (a *app) noteList(label string, texts []string) {
	const shown = 10
	var quoted []string
	for _, text := range texts[:min(len(texts), shown)] {
		quoted = append(quoted, table.Quote(text))
	}
	if len(texts) > shown {
		quoted = append(quoted, "and more")
	}
	if len(texts) > 0 {
		a.notef("%s: %s", label, strings.Join(quoted, ", "))
	}
}

func (a *app) uneraseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "unerase ID...",
		Short: "Let erased IDs be imported and written to again",
		Long:  "Let erased IDs be imported and written to again. None of their data comes back.",
	}
	a.runWithIDs(cmd, func(ctx context.Context, client throngv1.AdminServiceClient, ids []string) error {
		stream, err := client.Unerase(ctx)
		if err != nil {
			return err
		}
		reply, err := sendIDs(stream, ids, func(ids []string) *throngv1.UneraseRequest { return &throngv1.UneraseRequest{Ids: ids} })
		if err != nil {
			return err
		}
		a.notef("Let %s back in.", quantity(reply.GetUnerased(), "ID"))
		if a.noteList(quantity(reply.GetNotErased(), "ID")+" had not been erased", reply.GetNotErasedIds()); !a.json {
			return nil
		}
		return a.printJSON(map[string]any{
			"version": reply.GetVersion(), "unerased": reply.GetUnerased(), "not_erased": reply.GetNotErased(), "not_erased_ids": jsonList(reply.GetNotErasedIds()),
		})
	})
	return cmd
}
