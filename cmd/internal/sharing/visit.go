package sharing

import (
	"context"
	"errors"
	"net"
	"slices"
	"sync"

	"google.golang.org/grpc"

	"github.com/throngdb/throng/server"
)

// localWindow keeps a stream flowing on one machine. All that an owner sent
// further ahead would only take memory.
const localWindow = 512 << 10

// visit is gRPC over one greeted connection, which is never dialled again.
type visit struct {
	*grpc.ClientConn
	socket net.Conn
	// mayLinger is set when no other command's exit waits for this visit.
	mayLinger bool

	mu      sync.Mutex // guards the rest
	calls   int
	retired bool // takes no new calls, and closes after the last
}

func newVisit(socket net.Conn, mayLinger bool) (*visit, error) {
	unused := make(chan net.Conn, 1)
	unused <- socket
	close(unused)
	conn, err := grpc.NewClient("passthrough:///owner", append(server.DialOptions(),
		grpc.WithIdleTimeout(0),
		grpc.WithStaticStreamWindowSize(localWindow),
		grpc.WithContextDialer(func(context.Context, string) (net.Conn, error) {
			if socket, ok := <-unused; ok {
				return socket, nil
			}
			return nil, errors.New("the process that had the database open has stopped")
		}))...)
	if err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	conn.Connect()
	return &visit{ClientConn: conn, socket: socket, mayLinger: mayLinger}, nil
}

// hold keeps the visit open for one more call, unless it is retired.
func (v *visit) hold() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.retired {
		v.calls++
	}
	return !v.retired
}

func (v *visit) release() { v.update(func() { v.calls-- }) }
func (v *visit) retire()  { v.update(func() { v.retired = true }) }

func (v *visit) update(change func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	change()
	if v.retired && v.calls == 0 {
		v.close()
	}
}

// stream starts a stream on a held visit, and holds it until the stream ends.
func (v *visit) stream(ctx context.Context, desc *grpc.StreamDesc, method string, options []grpc.CallOption) (grpc.ClientStream, error) {
	v.update(func() { v.calls++ })
	// gRPC reports the end from inside the stream, where closing is not safe.
	release := grpc.OnFinish(func(error) { go v.release() })
	return v.NewStream(ctx, desc, method, append(slices.Clip(options), release)...)
}

func (v *visit) close() {
	_ = v.Close()
	v.socket.Close() // in case gRPC has yet to take it
}
