package sharing

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
)

// role is the one byte with which an owner greets a connection.
type role byte

const (
	roleCommand role = 'c' // leaves when its own work is done
	roleServer  role = 's' // stays until it is stopped
)

// maxSocketPath is the longest socket address on macOS, which allows the least.
const maxSocketPath = 103

// privateDir can be entered only by the database's user, whatever the umask
// and the mode of dir.
func privateDir(dir string) string { return filepath.Join(dir, "owner") }
func socketPath(dir string) string { return filepath.Join(privateDir(dir), "socket") }

// listen opens the directory's socket. The caller holds the lock, so any
// socket that is there already was left by a crash.
func listen(dir string) (listener *net.UnixListener, err error) {
	if err := os.MkdirAll(privateDir(dir), 0o700); err != nil {
		return nil, err
	}
	if err := os.Remove(socketPath(dir)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	err = withAddress(dir, func(address *net.UnixAddr) (err error) {
		listener, err = net.ListenUnix("unix", address)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot share %s with other commands: %w", dir, err)
	}
	listener.SetUnlinkOnClose(false) // the address may have been a temporary one
	return listener, nil
}

// dial connects to the directory's owner and waits for its greeting.
func dial(ctx context.Context, dir string) (net.Conn, role, error) {
	var socket net.Conn
	err := withAddress(dir, func(address *net.UnixAddr) (err error) {
		socket, err = net.DialUnix("unix", nil, address)
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	defer context.AfterFunc(ctx, func() { socket.Close() })()
	var greeting [1]byte
	if _, err := io.ReadFull(socket, greeting[:]); err != nil {
		socket.Close()
		return nil, 0, err
	}
	return socket, role(greeting[0]), nil
}

// withAddress calls use with an address for the directory's socket. A path too
// long to be one is reached through a link that lasts as long as the call.
func withAddress(dir string, use func(*net.UnixAddr) error) error {
	path, err := filepath.Abs(socketPath(dir))
	if err != nil {
		return err
	}
	if len(path) > maxSocketPath {
		short, err := os.MkdirTemp("/tmp", "throng") // $TMPDIR may be long too
		if err != nil {
			return err
		}
		defer os.RemoveAll(short)
		link := filepath.Join(short, "link")
		if err := os.Symlink(filepath.Dir(path), link); err != nil {
			return err
		}
		path = filepath.Join(link, filepath.Base(path))
	}
	return use(&net.UnixAddr{Net: "unix", Name: path})
}
