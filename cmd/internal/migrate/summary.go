package migrate

import (
	"context"
	"maps"
	"math"
	"slices"

	"google.golang.org/grpc"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// Summary says what became of the keys, or in a dry run what would.
type Summary struct {
	// Each key of the source counts as one of these three, or is in Failed.
	Copied, Replaced, Unchanged uint64
	// Vanished counts those that were deleted or expired during the run.
	Vanished uint64
	// Failed is in the order of the keys.
	Failed []Failure
	// Extra lists the keys that match, but that only Throng has. They stay.
	Extra []string
}

// Failure is a key that has no verified copy.
type Failure struct {
	Key    string
	Reason error
}

func (m *Migration) summarize(ctx context.Context) (*Summary, error) {
	s, failed := &Summary{Vanished: m.vanished}, map[string]error{}
	for name, r := range m.records {
		switch {
		case r.problem != nil:
			failed[name] = r.problem
		case r.changed == m.pass && !m.DryRun:
			failed[name] = errChanging
		case r.digest == 0:
		case r.replaced:
			s.Replaced++
		case r.changed > 0:
			s.Copied++
		default:
			s.Unchanged++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(failed)) {
		s.Failed = append(s.Failed, Failure{name, failed[name]})
	}
	for request := (&throngv1.ListKeysRequest{Pattern: []byte(m.Pattern)}); ; {
		page, err := m.Target.ListKeys(ctx, request, grpc.MaxCallRecvMsgSize(math.MaxInt32))
		if err != nil {
			return nil, err
		}
		for _, name := range page.GetNames() {
			if _, ok := m.records[string(name)]; !ok {
				s.Extra = append(s.Extra, string(name))
			}
		}
		if request.Cursor = page.GetCursor(); request.Cursor == 0 {
			slices.Sort(s.Extra)
			return s, nil
		}
	}
}
