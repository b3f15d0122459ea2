package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// trialNode is a node of a local cluster, as it is announced.
type trialNode struct {
	Shard   string `json:"shard"`
	Address string `json:"address"`
	Console string `json:"console"`
	PID     int    `json:"pid"`
}

// trial is a local cluster of child processes, in a temporary directory.
type trial struct {
	*app
	dir              string
	shards, replicas int
	listen           string
}

func (a *app) clusterTryCommand() *cobra.Command {
	t := &trial{app: a}
	cmd := &cobra.Command{
		Use:   "try [-- SERVE-OPTION...]",
		Short: "Run a small cluster on this machine until stopped",
		Long: "Start one NATS server and the nodes of a cluster on loopback, in a temporary directory that goes when they stop.\n" +
			"It needs nats-server on the PATH. Options after -- go to each node.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if t.shards < 1 || t.replicas < 1 || t.shards > 32/t.replicas {
				return usagef("--shards times --replicas must be from 1 to 32")
			} else if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
				return usagef("options for the nodes come after --")
			}
			return t.run(cmd.Context(), args)
		},
	}
	cmd.Flags().IntVar(&t.shards, "shards", 2, "the `number` of shards")
	cmd.Flags().IntVar(&t.replicas, "replicas", 2, "the `number` of nodes for each shard")
	cmd.Flags().StringVar(&t.listen, "listen", "127.0.0.1:7070", "the first node's `address` for gRPC; the others pick free ports")
	return cmd
}

func (t *trial) run(ctx context.Context, options []string) (err error) {
	if t.dir, err = os.MkdirTemp("", "throng-cluster-"); err != nil {
		return err
	}
	t.atExit(func(context.Context) error { return os.RemoveAll(t.dir) })
	nats, err := t.startNATS(ctx)
	if err != nil {
		return err
	}
	nodes := make([]trialNode, t.shards*t.replicas)
	for i := range nodes {
		listen := "127.0.0.1:0"
		if i == 0 {
			listen = t.listen
		}
		nodes[i].Shard = fmt.Sprintf("%d/%d", i/t.replicas+1, t.shards)
		if err := t.startNode(&nodes[i], fmt.Sprint("node", i+1), append(append([]string{"--listen", listen}, nats...), options...)); err != nil {
			return err
		}
	}
	if t.json {
		err = t.printJSON(map[string][]trialNode{"nodes": nodes})
	} else {
		for _, n := range nodes {
			fmt.Fprintf(t.stdout, "Shard %s is at %s, with its console at %s (process %d)\n", n.Shard, n.Address, n.Console, n.PID)
		}
		t.notef("Ask any of them, as in 'throng --server %s cluster'. Ctrl-C stops all and deletes the data.", nodes[0].Address)
	}
	if err == nil {
		<-ctx.Done()
	}
	return err
}

// start runs a child until the command ends. The channel closes if it ends before.
func (t *trial) start(cmd *exec.Cmd) (<-chan struct{}, error) {
	// Ctrl-C must not reach NATS before the nodes have left.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	ended := make(chan struct{})
	go func() {
		_, _ = cmd.Process.Wait()
		close(ended)
	}()
	t.atExit(func(ctx context.Context) error {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		defer context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })()
		<-ended
		return nil
	})
	return ended, nil
}

// startNATS returns the options with which a node finds it.
func (t *trial) startNATS(ctx context.Context) ([]string, error) {
	const settings = "listen: \"127.0.0.1:-1\"\nhttp: \"127.0.0.1:-1\"\nports_file_dir: \".\"\njetstream {store_dir: nats, sync_interval: always}\n"
	if err := os.WriteFile(filepath.Join(t.dir, "nats.conf"), []byte(settings), 0o600); err != nil {
		return nil, err
	}
	cmd := exec.Command("nats-server", "--config", "nats.conf")
	cmd.Dir = t.dir
	ended, err := t.start(cmd)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("there is no nats-server on the PATH; get it with 'go install github.com/nats-io/nats-server/v2@latest'")
	} else if err != nil {
		return nil, err
	}
	for {
		var ports struct{ NATS, Monitoring []string }
		if files, _ := filepath.Glob(filepath.Join(t.dir, "*.ports")); len(files) > 0 {
			if data, _ := os.ReadFile(files[0]); json.Unmarshal(data, &ports) == nil && len(ports.NATS) > 0 && len(ports.Monitoring) > 0 {
				return []string{"--nats", ports.NATS[0], "--nats-monitor", ports.Monitoring[0]}, nil
			}
		}
		select {
		case <-time.After(10 * time.Millisecond):
		case <-ended:
			return nil, errors.New("nats-server did not start")
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (t *trial) startNode(n *trialNode, name string, options []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, append([]string{
		"serve", "--json", "--db", filepath.Join(t.dir, name), "--shard", n.Shard, "--http", "127.0.0.1:0", "--log-level", "warn",
	}, options...)...)
	cmd.Stderr = t.stderr
	announced, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	defer announced.Close()
	if _, err := t.start(cmd); err != nil {
		return err
	}
	if n.PID = cmd.Process.Pid; json.NewDecoder(announced).Decode(n) != nil {
		return fmt.Errorf("the node for shard %s did not start", n.Shard)
	}
	return nil
}
