package server

import (
	"errors"
	"fmt"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
)

// Fixed windows spare every small call the pings with which gRPC would
// otherwise measure the link, and are wide enough to keep a stream flowing.
const (
	streamWindow = 4 << 20
	connWindow   = 16 << 20
	socketBuffer = 128 << 10
)

// ErrNotLoopback is Listen's refusal of an address that other machines can reach.
var ErrNotLoopback = errors.New("there is no access control, so only a loopback address such as 127.0.0.1 can be served")

// Listen opens a TCP listener on a loopback address, and refuses any other.
func Listen(address string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err == nil && !resolved.IP.IsLoopback() {
		err = ErrNotLoopback
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q: %w", address, err)
	}
	return net.Listen("tcp", resolved.String())
}

// DialOptions returns the client's half of the server's transport settings.
func DialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithStaticStreamWindowSize(streamWindow),
		grpc.WithStaticConnWindowSize(connWindow),
		grpc.WithReadBufferSize(socketBuffer),
		grpc.WithWriteBufferSize(socketBuffer),
	}
}
