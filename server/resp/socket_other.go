//go:build !linux

package resp

import "syscall"

// convoy needs epoll.
type convoy struct{}

func (*conn) converseDirectly() bool { return false }

// writeSome returns how much of data a socket took without waiting.
func writeSome(fd uintptr, data []byte) int {
	n, _ := syscall.Write(int(fd), data)
	return max(n, 0)
}
