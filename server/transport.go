package server

import (
	"context"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/throngdb/throng/server/auth"
)

// Fixed windows spare every small call the pings with which gRPC would
// otherwise measure the link, and are wide enough to keep a stream flowing.
const (
	streamWindow = 4 << 20
	connWindow   = 16 << 20
	socketBuffer = 128 << 10
)

// Listen opens a listener without TLS on a loopback address. Any other takes an auth.Door.
func Listen(address string) (net.Listener, error) { return auth.Door{}.Listen(address) }

// Token signs a client's calls in, through grpc.WithPerRPCCredentials.
type Token string

// GetRequestMetadata implements credentials.PerRPCCredentials.
func (t Token) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(t)}, nil
}

// RequireTransportSecurity is false, since loopback needs none.
func (Token) RequireTransportSecurity() bool { return false }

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
