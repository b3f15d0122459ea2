package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throngdb/throng/engine"
)

// MaxShards limits how many shards a cluster has.
const MaxShards = 256

// charter is what the first node of a cluster settles for all.
type charter struct {
	ID, Secret     string
	Shards, Format int
	Lease          time.Duration
}

// patience is how long a call waits for JetStream.
func (c charter) patience() time.Duration { return max(c.Lease, 20*time.Second) }

func (n *Node) connect(ctx context.Context) (err error) {
	o := n.options
	if o.Shard < 1 || o.Shard > o.Shards || o.Shards > MaxShards {
		return fmt.Errorf("there is no shard %d/%d: shards count from 1, and a cluster has at most %d", o.Shard, o.Shards, MaxShards)
	}
	if ok, _ := regexp.MatchString(`^[A-Za-z0-9_-]{1,64}$`, o.Name); !ok {
		return fmt.Errorf("%.80q cannot name a cluster: use up to 64 letters, digits, _ and -", o.Name)
	}
	if err := n.dial(); err != nil {
		return err
	}
	if err := n.requireSync(ctx); err != nil {
		return err
	}
	if err := n.openPort(ctx); err != nil {
		return err
	}
	if n.js, err = jetstream.New(n.nats); err != nil {
		return err
	}
	// NATS may have just started too, and have yet to find its other servers.
	if _, err := persist(ctx, n, 3*time.Second, n.found); err != nil {
		return err
	}
	switch c := n.charter; {
	case c.ID == "":
		return fmt.Errorf("the directory holds a shard, but NATS has no cluster %q: check --nats and --cluster, or bring back the store of NATS; "+
			"keep the directory until the data is safe elsewhere", o.Name)
	case c.Shards != o.Shards:
		return fmt.Errorf("the cluster %q has %d shards, not %d; to change that, restore a backup into a new cluster", o.Name, c.Shards, o.Shards)
	case n.log.CachedInfo().Config.PersistMode == jetstream.AsyncPersistMode:
		return fmt.Errorf("the stream %s_log has persist_mode: async, so NATS acknowledges writes before it syncs them", o.Name)
	case c.Format != engine.FormatVersion:
		return fmt.Errorf("the cluster %q has format version %d, and this program has version %d", o.Name, c.Format, engine.FormatVersion)
	}
	return nil
}

// dial requires TLS and credentials beyond loopback. Whoever can use the NATS
// account can read and write everything, so it is what nodes know each other by.
func (n *Node) dial() (err error) {
	o := n.options
	options := []nats.Option{
		nats.Name("throng " + o.Name), nats.MaxReconnects(-1), nats.ReconnectWait(100 * time.Millisecond), nats.ReconnectBufSize(-1),
		// A server that hangs is left within two seconds.
		nats.PingInterval(400 * time.Millisecond), nats.MaxPingsOutstanding(2), nats.Timeout(time.Second), nats.FlusherTimeout(time.Second),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if !errors.Is(err, nats.ErrSlowConsumer) { // The log is then read again.
				o.Log.Warn("NATS reports an error", "error", err)
			}
		}),
		nats.ReconnectHandler(func(c *nats.Conn) { o.Log.Info("reconnected to NATS", "server", c.ConnectedAddr()) }),
	}
	remote, err := leavesMachine(o.URL)
	if err != nil {
		return err
	} else if remote {
		options = append(options, nats.Secure())
	}
	if o.CA != "" {
		options = append(options, nats.RootCAs(o.CA))
	}
	if o.Credentials != "" {
		options = append(options, nats.UserCredentials(o.Credentials))
	}
	if n.nats, err = nats.Connect(o.URL, options...); errors.Is(err, nats.ErrSecureConnWanted) {
		return errors.New("IDs would cross the network in the clear: turn TLS on in NATS")
	} else if err != nil {
		return fmt.Errorf("cannot connect to NATS: %w", err)
	}
	if remote && !n.nats.AuthRequired() {
		return errors.New("NATS lets anybody in, who could then read and write all data: give it an account with credentials for the cluster")
	}
	var major, minor int // An older one could ignore the condition of a write.
	if _, _ = fmt.Sscanf(n.nats.ConnectedServerVersion(), "%d.%d", &major, &minor); major == 2 && minor < 12 {
		return fmt.Errorf("NATS has version 2.%d, and a cluster needs 2.12 or later", minor)
	}
	if n.nats.MaxPayload() < 2*pieceBytes {
		return fmt.Errorf("NATS has a max_payload of %d bytes, and a cluster needs its default of 1 MiB", n.nats.MaxPayload())
	}
	return nil
}

func leavesMachine(urls string) (remote bool, _ error) {
	for text := range strings.SplitSeq(urls, ",") {
		address, err := url.Parse(strings.TrimSpace(text))
		if err != nil || address.Hostname() == "" { // The text may hold a password, so it is not quoted.
			return false, errors.New("a NATS server is given as nats://host:port, with commas between several")
		}
		remote = remote || address.Hostname() != "localhost" && !net.ParseIP(address.Hostname()).IsLoopback()
	}
	return remote, nil
}

// found opens the log and the stores, or makes them, and reads the charter.
func (n *Node) found(ctx context.Context) (_ struct{}, err error) {
	name, copies := n.options.Name, 1
	if n.nats.ConnectedClusterName() != "" {
		copies = 3
	}
	if n.state, err = n.js.KeyValue(ctx, name+"_state"); errors.Is(err, jetstream.ErrBucketNotFound) {
		n.state, err = n.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: name + "_state", Replicas: copies})
	}
	if err != nil {
		return struct{}{}, err
	}
	n.parcels, err = n.openStream(ctx, jetstream.StreamConfig{Name: name + "_parcels", Subjects: []string{n.parcelSubject(">")}, Replicas: copies})
	if err != nil {
		return struct{}{}, err
	}
	n.log, err = n.openStream(ctx, jetstream.StreamConfig{
		Name: name + "_log", Subjects: []string{n.subject("log.>")}, Replicas: copies,
		RePublish: &jetstream.RePublish{Source: n.subject("log.>"), Destination: n.subject("logged.>")},
	})
	if err != nil {
		return struct{}{}, err
	}
	revision, err := n.read(ctx, "charter", &n.charter)
	if err != nil || revision > 0 || n.options.Returning {
		return struct{}{}, err
	}
	n.charter = charter{rand.Text()[:10], rand.Text(), n.options.Shards, engine.FormatVersion, n.options.Lease}
	if _, err = n.write(ctx, "charter", n.charter, 0); err == nil {
		n.options.Log.Info("founded a new, empty cluster", "cluster", name, "shards", n.options.Shards)
	}
	return struct{}{}, err
}

// openStream makes the stream if there is none of that name.
func (n *Node) openStream(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	stream, err := n.js.Stream(ctx, config.Name)
	if !errors.Is(err, jetstream.ErrStreamNotFound) {
		return stream, err
	}
	config.Storage, config.Discard, config.Duplicates = jetstream.FileStorage, jetstream.DiscardNew, 2*time.Minute
	config.DenyDelete, config.AllowDirect = true, true
	return n.js.CreateStream(ctx, config)
}

// read gets a key from the state, though perhaps not its latest value. The
// revision is zero if there is none.
func (n *Node) read(ctx context.Context, key string, into any) (revision uint64, _ error) {
	entry, err := fromAnyCopy(ctx, func(ctx context.Context) (jetstream.KeyValueEntry, error) { return n.state.Get(ctx, key) })
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	return entry.Revision(), json.Unmarshal(entry.Value(), into)
}

// write sets a key in the state, if it still has a revision.
func (n *Node) write(ctx context.Context, key string, value any, revision uint64) (uint64, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return 0, err
	}
	return within(ctx, 2*time.Second, func(ctx context.Context) (uint64, error) { return n.state.Update(ctx, key, data, revision) })
}
