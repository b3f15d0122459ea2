package clustertest

import (
	"net"
	"sync"
	"testing"
	"time"
)

// Network forwards connections between named processes, and can cut one off.
// Nothing then fails: its bytes just do not arrive until it is healed.
type Network struct {
	t   testing.TB
	cut sync.Map // of names
}

// NewNetwork returns one that lasts as long as the test.
func NewNetwork(t testing.TB) *Network { return &Network{t: t} }

// Cut holds back all that a process sends or is sent.
func (n *Network) Cut(name string) { n.cut.Store(name, true) }

// Heal undoes Cut.
func (n *Network) Heal(name string) { n.cut.Delete(name) }

// Port returns a free address for a process to listen on, and the one at which all others reach it.
func (n *Network) Port(name string) (own, public string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(n.t, err)
	defer listener.Close()
	return listener.Addr().String(), n.Link("anyone", name, listener.Addr().String())
}

// Link returns the address at which one process reaches the address of another.
func (n *Network) Link(from, to, address string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(n.t, err)
	n.t.Cleanup(func() { listener.Close() })
	isOpen := func() bool {
		for ; n.t.Context().Err() == nil; time.Sleep(10 * time.Millisecond) {
			_, fromIsCut := n.cut.Load(from)
			if _, toIsCut := n.cut.Load(to); !fromIsCut && !toIsCut {
				return true
			}
		}
		return false
	}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go connect(near, address, isOpen)
		}
	}()
	return listener.Addr().String()
}

func connect(near net.Conn, address string, isOpen func() bool) {
	defer near.Close()
	if !isOpen() {
		return
	}
	if far, err := net.Dial("tcp", address); err == nil {
		go forward(near, far, isOpen)
		forward(far, near, isOpen)
	}
}

func forward(from, to net.Conn, isOpen func() bool) {
	defer to.Close()
	for buffer := make([]byte, 64<<10); ; {
		n, err := from.Read(buffer)
		if !isOpen() || err != nil {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
