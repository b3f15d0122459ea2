package files

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
)

func compress(t *testing.T, c Compression, text string) []byte {
	t.Helper()
	var data bytes.Buffer
	w, err := c.NewWriter(&data)
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func readSource(t *testing.T, format Format, data []byte) (string, error) {
	in, err := Source{Path: "-", Stdin: bytes.NewReader(data), Format: format}.Open(t.Context())
	if err != nil {
		return "", err
	}
	defer in.Close()
	text, err := io.ReadAll(in)
	return string(text), err
}

func TestCompressedInput(t *testing.T) {
	text := strings.Repeat("12345\n", 50)
	for _, c := range []Compression{Gzip, Zstd} {
		data := compress(t, c, text)
		if got, err := readSource(t, "", append(data, data...)); err != nil || got != text+text {
			t.Errorf("two joined %s files gave %q, %v", c, got, err)
		}
		for n := 4; n < len(data); n++ {
			if _, err := readSource(t, "", data[:n]); err == nil || !strings.Contains(err.Error(), "cut off") {
				t.Errorf("%s cut to %d of %d bytes gave %v", c, n, len(data), err)
			}
		}
		if got, err := readSource(t, Redis, data); err != nil || got != string(data) {
			t.Errorf("a Redis string that looks like %s was changed: %v", c, err)
		}
	}
}

func TestCancelInterruptsASilentPipe(t *testing.T) {
	silent, w := io.Pipe()
	t.Cleanup(func() { _ = w.Close() })
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := (Source{Path: "-", Stdin: silent}).Open(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
