package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/throngdb/throng/server/auth"
)

// The accounts are one key in JetStream, so that a token which is revoked on one
// node is revoked on all.
const accountsKey = "accounts"

type sharedAccounts struct {
	Revision uint64
	File     json.RawMessage
}

// LoadAccounts puts the cluster's accounts, if it has any, in place of others.
func (n *Node) LoadAccounts(ctx context.Context, into *auth.Accounts) (found bool, _ error) {
	var file json.RawMessage
	revision, err := n.read(ctx, accountsKey, &file)
	if err != nil || revision == 0 {
		return false, err
	}
	return true, into.Adopt(file, revision)
}

// shareAccounts gives a cluster that has no accounts those of the node's directory.
func (n *Node) shareAccounts() error {
	_, err := persist(n.ctx, n, 3*time.Second, func(ctx context.Context) (any, error) {
		found, err := n.LoadAccounts(ctx, n.accounts)
		if err == nil {
			err = n.accounts.Share(n.storeAccounts, !found)
		}
		return nil, err
	})
	return err
}

// storeAccounts tells the other nodes at once. One that misses it reads them with its next beat.
func (n *Node) storeAccounts(file []byte, replaces uint64) (uint64, error) {
	revision, err := n.write(n.ctx, accountsKey, json.RawMessage(file), replaces)
	if errors.Is(err, jetstream.ErrKeyExists) {
		nudge(n.roster.wake)
		return 0, unavailable("another node has just changed them, so try again")
	} else if err != nil {
		return 0, unavailable("%v", err)
	}
	news, _ := json.Marshal(sharedAccounts{revision, file})
	ctx, cancel := context.WithTimeout(n.ctx, 2*replyTime)
	defer cancel()
	var told sync.WaitGroup
	for _, p := range n.roster.view.Load().peers {
		told.Go(func() { _, _ = n.ask(ctx, p, accountsQuestion, 0, news) })
	}
	told.Wait()
	return revision, nil
}

func (n *Node) adoptAccounts(news []byte) error {
	var shared sharedAccounts
	if err := json.Unmarshal(news, &shared); err != nil {
		return err
	}
	return n.accounts.Adopt(shared.File, shared.Revision)
}
