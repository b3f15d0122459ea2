package export

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestRefusedDirectWriteGoesThroughTheCache(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "a"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	f := &directFile{file: file, direct: true}
	if err := f.setFlags(unix.O_DIRECT); err != nil {
		t.Skip("the temporary directory takes no direct writes:", err)
	}
	misaligned := bytes.Repeat([]byte("1234567\n"), 1<<14)[1:]
	if n, err := f.Write(misaligned); n != len(misaligned) || err != nil {
		t.Fatalf("wrote %d bytes: %v", n, err)
	}
	if got, err := os.ReadFile(file.Name()); err != nil || !bytes.Equal(got, misaligned) {
		t.Errorf("read %d other bytes: %v", len(got), err)
	}
}
