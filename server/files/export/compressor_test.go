package export

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"syscall"
	"testing"
	"testing/synctest"
)

// A bubble fails its test if a goroutine in it never ends.
func TestFailedExportEndsItsCompressor(t *testing.T) {
	noise := make([]byte, 3<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	start := func(t *testing.T, path string, w io.Writer) *output {
		out := &output{path: path}
		if err := out.start(w); err != nil {
			t.Fatal(err)
		}
		return out
	}
	for _, path := range []string{"a.csv.gz", "a.csv.zst"} {
		synctest.Test(t, func(t *testing.T) {
			r, w := io.Pipe()
			r.CloseWithError(syscall.ENOSPC)
			out := start(t, path, w)
			defer out.discard()
			_, err := out.Write(noise)
			if err == nil {
				err = out.finish()
			}
			if !errors.Is(err, syscall.ENOSPC) {
				t.Errorf("%s: got %v", path, err)
			}
		})
		synctest.Test(t, func(t *testing.T) {
			var piped bytes.Buffer
			out := start(t, path, &piped)
			if _, err := out.Write(noise); err != nil {
				t.Fatal(err)
			}
			synctest.Wait()
			before := piped.Len()
			out.discard()
			synctest.Wait()
			if piped.Len() != before {
				t.Errorf("%s got %d more bytes, and may look whole", path, piped.Len()-before)
			}
		})
	}
}
