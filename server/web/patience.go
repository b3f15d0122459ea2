package web

import (
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"
)

// withPatience replaces the deadlines for a whole request by one for each read
// and write, so that a transfer may take any time as long as it moves.
func withPatience(w http.ResponseWriter, r *http.Request, limit int64, stall time.Duration) (http.ResponseWriter, *http.Request) {
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Time{}) // These fail only on a closed connection.
	r = r.WithContext(r.Context())
	body := &patientBody{ReadCloser: r.Body, control: control, stall: stall, limit: limit}
	if r.Body == http.NoBody {
		body.err = io.EOF
	}
	r.Body = body
	return patientWriter{w, control, stall}, r
}

type patientWriter struct {
	http.ResponseWriter
	control *http.ResponseController
	stall   time.Duration
}

func (w patientWriter) Write(p []byte) (int, error) {
	_ = w.control.SetWriteDeadline(time.Now().Add(w.stall))
	return w.ResponseWriter.Write(p)
}

func (w patientWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

type patientBody struct {
	io.ReadCloser
	control *http.ResponseController
	stall   time.Duration
	limit   int64

	mu   sync.Mutex // guards the rest, since a failed import's reader may linger
	size int64
	err  error
}

func (b *patientBody) Read(p []byte) (n int, _ error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	// After the end, a deadline would cancel the request.
	if b.err == nil {
		_ = b.control.SetReadDeadline(time.Now().Add(b.stall))
		n, b.err = b.ReadCloser.Read(p)
	}
	if b.size += int64(n); b.size > b.limit {
		n, b.err = 0, tooLarge(b.limit)
	}
	return n, b.err
}

// finished returns the body's size once all of it has been read.
func (b *patientBody) finished() (size int64, ok bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.size, b.err == io.EOF //nolint:errorlint // Read returns it bare.
}

func tooLarge(limit int64) error { return fmt.Errorf("the request has over %d MiB", limit>>20) }
