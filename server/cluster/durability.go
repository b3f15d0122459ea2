package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// requireSync refuses NATS servers that acknowledge a message before it is on
// their disk. Only their monitoring tells: over NATS itself, the setting is shown
// to the system account alone. Without that, it takes the operator's word.
func (n *Node) requireSync(ctx context.Context) error {
	if len(n.options.Monitors) == 0 {
		if n.options.Synced {
			return nil
		}
		return errors.New("a power cut loses acknowledged writes unless NATS has sync_interval: always, which a client cannot see: " +
			"give --nats-monitor to have it checked, or --nats-synced if you have made sure of it")
	}
	var failure error
	answered := map[string]bool{}
	for _, address := range n.options.Monitors {
		if !strings.Contains(address, "://") {
			address = "http://" + address
		}
		switch report, err := within(ctx, 2*time.Second, func(ctx context.Context) (report, error) { return reportAt(ctx, address) }); {
		case err != nil: // One server may well be down.
			failure = fmt.Errorf("cannot read the settings of a NATS server: %w", err)
			n.options.Log.Warn("cannot read the settings of a NATS server", "error", err)
		case !report.Config.SyncAlways:
			return fmt.Errorf("the NATS server at %s acknowledges writes before it syncs them: set sync_interval: always in its jetstream block", address)
		case report.Cluster.Size > len(n.options.Monitors) && !n.options.Synced:
			return fmt.Errorf("NATS has %d servers, and --nats-monitor names only %d", report.Cluster.Size, len(n.options.Monitors))
		case answered[report.Server]:
			return fmt.Errorf("--nats-monitor names the NATS server at %s twice", address)
		default:
			answered[report.Server] = true
		}
	}
	if len(answered) == 0 {
		return failure
	}
	return nil
}

// report is what a NATS server's monitoring says about JetStream.
type report struct {
	Server string `json:"server_id"`
	Config struct {
		SyncAlways bool `json:"sync_always"`
	} `json:"config"`
	Cluster struct {
		Size int `json:"cluster_size"`
	} `json:"meta_cluster"`
}

func reportAt(ctx context.Context, address string) (r report, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(address, "/")+"/jsz", nil)
	if err != nil {
		return r, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return r, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&r)
	return r, err
}
