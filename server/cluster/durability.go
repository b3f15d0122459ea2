package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// requireSync refuses NATS servers that acknowledge a message before it is on
// their disk. Only their monitoring tells, which an ordinary account cannot reach
// over NATS itself.
func (n *Node) requireSync(ctx context.Context) error {
	if len(n.options.Monitors) == 0 {
		n.options.Log.Warn("cannot tell whether NATS has sync_interval: always, without which a power cut loses acknowledged writes; give --nats-monitor")
		return nil
	}
	var failure error
	answered := 0
	for _, address := range n.options.Monitors {
		switch syncs, err := within(ctx, 2*time.Second, func(ctx context.Context) (bool, error) { return syncsAlways(ctx, address) }); {
		case err != nil: // One server may well be down.
			failure = fmt.Errorf("cannot read the settings of a NATS server: %w", err)
			n.options.Log.Warn("cannot read the settings of a NATS server", "error", err)
		case !syncs:
			return fmt.Errorf("the NATS server at %s acknowledges writes before it syncs them: set sync_interval: always in its jetstream block", address)
		default:
			answered++
		}
	}
	if answered == 0 {
		return failure
	}
	return nil
}

func syncsAlways(ctx context.Context, address string) (bool, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(address, "/")+"/jsz", nil)
	if err != nil {
		return false, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false, err
	}
	defer response.Body.Close()
	var report struct {
		Config struct {
			SyncAlways bool `json:"sync_always"`
		} `json:"config"`
	}
	err = json.NewDecoder(response.Body).Decode(&report)
	return report.Config.SyncAlways, err
}
