package cli

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) clusterCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cluster",
		Short: "Show a cluster's nodes, shards and lag",
		Long:  "Show a cluster's nodes as the one that is asked sees them. The exit code is 1 if a shard has no live replica.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.showCluster(cmd.Context()) },
	}
	cmd.AddCommand(a.clusterTryCommand())
	return cmd
}

func (a *app) showCluster(ctx context.Context) error {
	conn, err := a.conn(ctx, mustExist)
	if err != nil {
		return err
	}
	status, err := throngv1.NewClusterServiceClient(conn).GetCluster(ctx, new(throngv1.GetClusterRequest))
	if err != nil {
		return err
	}
	if a.json {
		err = a.printJSON(jsonFields(status))
	} else {
		err = a.printCluster(status)
	}
	served := map[uint32]bool{}
	for _, n := range status.GetNodes() {
		served[n.GetShard()] = served[n.GetShard()] || n.GetLive()
	}
	var missing []string
	for shard := uint32(1); shard <= status.GetShards(); shard++ {
		if !served[shard] {
			missing = append(missing, fmt.Sprintf("%d/%d", shard, status.GetShards()))
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("no live replica has shard %s", strings.Join(missing, " or "))
	}
	return err
}

func (a *app) printCluster(status *throngv1.GetClusterResponse) error {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SHARD\tNODE\tADDRESS\tSTATE\tUSERS\tMEMORY\tVERSION\tLAG")
	for _, n := range status.GetNodes() {
		state := "silent"
		if n.GetLive() {
			state = fmt.Sprintf("live\t%s\t%s\t%d\t%d", grouped(n.GetUsers()), humanize.IBytes(n.GetBytes()), n.GetVersion(), n.GetLag())
		}
		fmt.Fprintf(table, "%d/%d\t%s\t%s\t%s\n", n.GetShard(), status.GetShards(), printable(n.GetName()), printable(n.GetAddress()), state)
	}
	err := table.Flush()
	if log := status.GetLog(); log != nil {
		a.notef("The log holds %s, on %s.", humanize.IBytes(log.GetBytes()), quantity(uint64(log.GetCopies()), "NATS server"))
	} else {
		a.notef("JetStream does not answer, so writes are waiting and the lag is unknown.")
	}
	return err
}
