package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) adoptCommand() *cobra.Command {
	var event, location string
	var undo bool
	cmd := &cobra.Command{
		Use:   "adopt [PATTERN]",
		Short: "Let expressions use Redis keys, or list the patterns that are adopted",
		Long: "Make the present and future Redis keys that match a pattern tags, the days of an event, or a location.\n" +
			"Adopt only keys whose bit offsets, or geo members, are user IDs: those users become known.",
		Example: "  throng adopt 'dau:*'\n  throng adopt 'sign:{YYYYMMDD}' --event sign\n  throng adopt riders --location position",
		Args:    textArgs(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			flags, adoption := cmd.Flags(), new(throngv1.Adoption)
			if flags.Changed("event") {
				adoption.Target = &throngv1.Adoption_Event{Event: event}
			} else if flags.Changed("location") {
				adoption.Target = &throngv1.Adoption_Location{Location: location}
			}
			if len(args) == 0 && (undo || adoption.Target != nil) {
				return usagef("--event, --location and --undo need a pattern")
			}
			conn, err := a.conn(cmd.Context(), ifMissing(len(args) > 0 && !undo))
			if err != nil {
				return err
			}
			client := throngv1.NewKeyServiceClient(conn)
			if len(args) == 0 {
				return a.listAdoptions(cmd.Context(), client)
			}
			if adoption.Pattern = args[0]; undo {
				_, err = client.Abandon(cmd.Context(), &throngv1.AbandonRequest{Pattern: args[0]})
				return err
			}
			return a.adopt(cmd.Context(), client, adoption)
		},
	}
	cmd.Flags().StringVar(&event, "event", "", "make the keys the days of the event with this `name`; the pattern holds {YYYYMMDD}")
	cmd.Flags().StringVar(&location, "location", "", "have the location attribute with this `name` follow one geo key")
	cmd.Flags().BoolVar(&undo, "undo", false, "end the adoption; the tags, days and locations that it made stay")
	cmd.MarkFlagsMutuallyExclusive("event", "location", "undo")
	return cmd
}

func (a *app) adopt(ctx context.Context, client throngv1.KeyServiceClient, adoption *throngv1.Adoption) error {
	reply, err := client.Adopt(ctx, &throngv1.AdoptRequest{Adoption: adoption})
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(map[string]uint64{"keys": reply.GetKeys()})
	}
	a.notef("Adopted. Keys that match now: %d.", reply.GetKeys())
	return nil
}

func (a *app) listAdoptions(ctx context.Context, client throngv1.KeyServiceClient) error {
	reply, err := client.ListAdoptions(ctx, new(throngv1.ListAdoptionsRequest))
	for _, adoption := range reply.GetAdoptions() {
		fields, as := map[string]string{"pattern": adoption.GetPattern()}, "tags"
		if name := adoption.GetEvent(); name != "" {
			fields["event"], as = name, "event "+name
		} else if name := adoption.GetLocation(); name != "" {
			fields["location"], as = name, "location "+name
		}
		if a.json {
			err = a.printJSON(fields)
		} else {
			_, err = fmt.Fprintln(a.stdout, printable(adoption.GetPattern()+"\t"+as))
		}
		if err != nil {
			break
		}
	}
	return err
}
