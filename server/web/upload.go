package web

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/status"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/files"
	"github.com/throngdb/throng/server/files/load"
	"github.com/throngdb/throng/server/queue"
)

const (
	maxUploadBytes = 16 << 30
	// firstLineBytes is how far into a body its first line break is looked for.
	firstLineBytes = 64 << 10
	// progressType, in Accept, asks for an upload's reply as lines that report progress.
	progressType     = "application/jsonl"
	progressInterval = 200 * time.Millisecond
)

// upload is a file in a request's body, with the job that reads it.
type upload struct {
	load.Job
	name string
	body *patientBody
}

// withFile makes a job of the request's parameters and the implied ones. It
// bounds the uploads, which take room before they make any call.
func (s *site) withFile(next func(http.ResponseWriter, *http.Request, upload) error, implied url.Values) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		select {
		case s.uploads <- struct{}{}:
			defer func() { <-s.uploads }()
		default:
			return server.Status(fmt.Errorf("%w: it has %d uploads in progress, so try again later", queue.ErrOverloaded, cap(s.uploads)))
		}
		content, err := fileContent(r)
		if err != nil {
			return server.Invalid(err)
		}
		name, parameters, err := fileParameters(r)
		if err != nil {
			return err
		}
		maps.Copy(parameters, implied)
		file := upload{name: cmp.Or(name, "the file"), body: r.Body.(*patientBody)}
		if file.Job, err = s.jobs.Import(parameters); err != nil {
			return server.Invalid(err)
		}
		// Other formats are known by their content, which outranks a name.
		if named := files.SplitName(name).Format(); named == files.JSONL || named.IsBitmap() {
			file.Format = cmp.Or(file.Format, named)
		}
		file.Stdin, file.Consumed = content, new(atomic.Int64)
		return next(w, r, file)
	}
}

// fileContent refuses a body that the client has made into a form. Without its
// line breaks a file would still import, as a header alone or as one long ID.
func fileContent(r *http.Request) (io.Reader, error) {
	switch kind := r.Header.Get("Content-Type"); {
	case strings.HasPrefix(kind, "multipart/"):
		return nil, errors.New("send the file itself as the body, and not a form")
	case kind != "application/x-www-form-urlencoded": // curl's default, even for --data-binary
		return r.Body, nil
	}
	content := bufio.NewReaderSize(r.Body, firstLineBytes)
	start, _ := content.Peek(firstLineBytes)                     // The body repeats its error to the next reader.
	if len(start) > 0 && !bytes.ContainsAny(start, "\r\n\x00") { // Binary formats have zeros.
		return nil, errors.New("the body has no line break, as when curl -d drops them; use --data-binary, or give the file's Content-Type")
	}
	return content, nil
}

// finish reads the rest of the file, since a browser hears no reply before it
// has sent everything. It returns err as a status that calls the file by its name.
func (u upload) finish(err error) error {
	_, _ = io.Copy(io.Discard, u.body)
	if err == nil {
		return nil
	}
	if cause, ok := strings.CutPrefix(err.Error(), files.Source{Path: "-"}.Name()); ok {
		err = errors.New(u.name + cause)
	}
	return server.Invalid(err)
}

func (s *site) upload(w http.ResponseWriter, r *http.Request, file upload) error {
	run := func() (*load.Summary, error) {
		summary, err := file.Run(onBehalf(r), func(bool) (throngv1.SegmentServiceClient, error) { return s.client, nil })
		if err == nil {
			summary.Files[0].Name = file.name
		}
		return summary, file.finish(err)
	}
	if r.Header.Get("Accept") == progressType {
		reportProgress(w, file, run)
		return nil
	}
	summary, err := run()
	if err == nil {
		writeJSON(w, summary)
	}
	return err
}

// reportProgress writes a line now and then, and last the result or the error.
func reportProgress(w http.ResponseWriter, file upload, run func() (*load.Summary, error)) {
	w.Header().Set("Content-Type", progressType)
	lines, done, stopped := json.NewEncoder(w), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-done:
				return
			case <-time.After(progressInterval):
			}
			// To start the reply any sooner would end the reading of the body.
			if size, ok := file.body.finished(); ok {
				_ = lines.Encode(map[string]int64{"done": file.Consumed.Load(), "total": size * int64(file.Passes())})
				_ = http.NewResponseController(w).Flush()
			}
		}
	}()
	summary, err := func() (*load.Summary, error) {
		defer func() { close(done); <-stopped }()
		return run()
	}()
	if err != nil {
		failure, _ := marshaler.Marshal(status.Convert(err).Proto()) // The server made it.
		_ = lines.Encode(map[string]json.RawMessage{"error": failure})
		return
	}
	_ = lines.Encode(map[string]any{"result": summary})
}

func writeJSON(w http.ResponseWriter, reply any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(reply) // It fails only if the client has gone.
}
