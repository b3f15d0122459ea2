package resp

import (
	"io"
	"unsafe"

	"golang.org/x/sys/unix"
)

// converseDirectly answers a plain TCP connection to its end, unless it returns false.
//
// A net.Conn forgets at the start of each Read whether anything has arrived, so
// it has to ask the kernel before it may wait, and a client that sends one
// command at a time costs two reads for each. Within one call of RawConn.Read
// no arrival is forgotten, so an empty socket can be waited for at once.
//
// TCP_INQ has each read say whether bytes or the end of the stream are left. It
// does not tell of a reset, which the writing of a reply finds.
func (c *conn) converseDirectly() bool {
	raw := c.outbox.raw
	if raw == nil {
		return false
	}
	var refusal error
	err := raw.Control(func(fd uintptr) { refusal = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_INQ, 1) })
	if err != nil || refusal != nil {
		return false
	}
	source := new(socketReader)
	step := func(fd uintptr) (leave bool) {
		source.fd = fd
		replied := c.answer(source)
		waits := source.wasEmpty || replied && source.isEmpty
		return c.closing || !waits || c.wantsRide()
	}
	for err == nil && !c.closing {
		if err = c.outbox.raw.Read(step); err == nil && c.wantsRide() {
			c.server.convoy.ride(c)
		}
	}
	return true
}

// socketReader reads without waiting, so it may return nothing.
type socketReader struct {
	fd                uintptr
	wasEmpty, isEmpty bool // before and after the last read
}

func (r *socketReader) Read(into []byte) (int, error) {
	var left struct {
		unix.Cmsghdr
		bytes int32
	}
	part := unix.Iovec{Base: &into[0]}
	part.SetLen(len(into))
	message := unix.Msghdr{Iov: &part, Iovlen: 1, Control: (*byte)(unsafe.Pointer(&left))}
	message.SetControllen(int(unsafe.Sizeof(left)))
	n, _, errno := unix.RawSyscall(unix.SYS_RECVMSG, r.fd, uintptr(unsafe.Pointer(&message)), 0)
	r.wasEmpty, r.isEmpty = errno == unix.EAGAIN, left.Type == unix.TCP_CM_INQ && left.bytes == 0
	switch {
	case errno == unix.EAGAIN || errno == unix.EINTR:
		return 0, nil
	case errno != 0:
		return 0, errno
	case n == 0:
		return 0, io.EOF
	}
	return int(n), nil
}

// writeSome returns how much of data a socket took without waiting. The call
// cannot block, so the scheduler is spared handing the thread's work to another.
func writeSome(fd uintptr, data []byte) int {
	n, _, errno := unix.RawSyscall6(unix.SYS_SENDTO, fd, uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)), unix.MSG_NOSIGNAL, 0, 0)
	if errno != 0 {
		return 0
	}
	return int(n)
}
