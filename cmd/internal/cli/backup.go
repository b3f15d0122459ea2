package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// admin is the AdminService on conn.
func (a *app) admin(ctx context.Context, create ifMissing) (throngv1.AdminServiceClient, error) {
	conn, err := a.conn(ctx, create)
	return throngv1.NewAdminServiceClient(conn), err
}

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Write all of the data to one file",
		Long: "Write one version of all the data to a checksummed file, or with - to standard output.\n" +
			"Writes go on meanwhile. The file appears only when it is whole, and only you can read it.",
		Example: "  throng backup today.backup\n  throng --server db:7070 backup - | zstd > today.backup.zst",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.backup(cmd.Context(), args[0]) },
	}
}

func (a *app) backup(ctx context.Context, path string) error {
	if path == "-" && (a.json || isTerminal(a.stdout)) {
		return usagef("a backup is binary: name a file, or redirect the output and leave out --json")
	}
	client, err := a.admin(ctx, mustExist)
	if err != nil {
		return err
	}
	stream, err := client.Backup(ctx, &throngv1.BackupRequest{})
	if err != nil {
		return err
	}
	arriving := &arrivingBackup{stream: stream}
	copyTo := func(out io.Writer) error { return engine.VerifyBackup(io.TeeReader(arriving, out)) }
	if path == "-" {
		err = copyTo(a.stdout)
	} else {
		err = a.writePrivately(path, copyTo)
	}
	if err != nil {
		return fmt.Errorf("cannot back up to %s: %w", path, err)
	}
	if a.json {
		return a.printJSON(map[string]uint64{"version": arriving.version, "bytes": arriving.bytes})
	}
	a.notef("Backed up version %d: %s.", arriving.version, humanize.IBytes(arriving.bytes))
	return nil
}

type arrivingBackup struct {
	stream         throngv1.AdminService_BackupClient
	unread         []byte
	version, bytes uint64
}

func (b *arrivingBackup) Read(into []byte) (int, error) {
	for len(b.unread) == 0 {
		reply, err := b.stream.Recv()
		if err != nil {
			return 0, err
		}
		b.unread, b.version, b.bytes = reply.GetData(), reply.GetVersion(), b.bytes+uint64(len(reply.GetData()))
	}
	n := copy(into, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}

// writePrivately replaces a file once all of the new one is synced.
func (a *app) writePrivately(path string, fill func(io.Writer) error) error {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file; use - for standard output")
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o600))
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err // without the temporary name
	} else if err != nil {
		return err
	}
	a.atExit(func(context.Context) error { return file.Cleanup() })
	if err := fill(file); err != nil {
		return err
	}
	if err := file.CloseAtomicallyReplace(); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
