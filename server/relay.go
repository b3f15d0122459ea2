package server

import (
	"context"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/test/bufconn"
)

// Relay returns a connection within the process, on which another protocol
// makes calls for its clients. They pass the guard, the bounds and the queue
// like any others, and count as coming from loopback, so whoever relays one
// must Admit its client first. The connection ends with Shutdown.
func (s *Server) Relay() (grpc.ClientConnInterface, error) {
	pipe := bufconn.Listen(socketBuffer)
	conn, err := grpc.NewClient("passthrough:///relay", append(DialOptions(),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return pipe.DialContext(ctx) }))...)
	if err != nil {
		return nil, err
	}
	go func() { _ = s.Serve(relayListener{pipe}) }() // only Shutdown closes it
	s.relays = append(s.relays, conn)
	return conn, nil
}

type relayListener struct{ net.Listener }

func (l relayListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return relayConn{conn}, err
}

type relayConn struct{ net.Conn }

func (relayConn) LocalAddr() net.Addr { return &net.TCPAddr{IP: net.IPv6loopback} }
