package web

import (
	"cmp"
	"encoding/json"
	"mime"
	"net/http"
	"net/url"

	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/files"
)

// maxFormBytes holds the longest expression, with every byte escaped.
const maxFormBytes = 4 << 20

// summaryTrailer follows a whole download, with the export's summary as JSON.
const summaryTrailer = "Throng-Summary"

var mediaTypes = map[files.Format]string{
	files.CSV: "text/csv; charset=utf-8", files.Text: "text/plain; charset=utf-8", files.JSONL: "application/jsonl",
}

// fromForm makes a form's fields the request's parameters, and its token the
// header. A form is the one way for a page to stream a download to disk
// without putting the token in an address.
func (s *site) fromForm(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
		if err := r.ParseForm(); err != nil {
			s.fail(w, r, server.Invalid(err))
			return
		}
		r = r.Clone(r.Context())
		if token := r.PostForm.Get("token"); token != "" {
			r.Header.Set("Authorization", "Bearer "+token)
			r.Form.Del("token")
		}
		r.URL.RawQuery = r.Form.Encode()
		next.ServeHTTP(w, r)
	})
}

func (s *site) download(w http.ResponseWriter, r *http.Request) error {
	name, parameters, err := fileParameters(r)
	if err != nil {
		return err
	}
	job, err := s.jobs.Export(parameters)
	if err != nil {
		return server.Invalid(err)
	}
	file := &attachment{w: w, name: cmp.Or(name, "segment") + "." + string(job.Format), format: job.Format}
	job.Stdout = file
	summary, err := job.Run(onBehalf(r), s.client)
	switch {
	case err != nil && file.started:
		panic(http.ErrAbortHandler) // A cut-off file must not look whole.
	case err != nil:
		return server.Invalid(err)
	}
	file.start()
	text, _ := json.Marshal(summary) // It has only texts and integers.
	w.Header().Set(summaryTrailer, string(text))
	return nil
}

// fileParameters parts the name of a download or an upload from its options.
func fileParameters(r *http.Request) (name string, options url.Values, err error) {
	if options, err = url.ParseQuery(r.URL.RawQuery); err != nil {
		return "", nil, server.Invalid(err)
	}
	name = options.Get("name")
	options.Del("name")
	return name, options, nil
}

// attachment holds its headers back until there is data, so that a refused
// export is answered with an error.
type attachment struct {
	w       http.ResponseWriter
	name    string
	format  files.Format
	started bool
}

func (a *attachment) start() {
	if a.started {
		return
	}
	a.started = true
	header := a.w.Header()
	header.Set("Content-Type", cmp.Or(mediaTypes[a.format], "application/octet-stream"))
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": a.name}))
	header.Set("Trailer", summaryTrailer)
	a.w.WriteHeader(http.StatusOK)
}

func (a *attachment) Write(p []byte) (int, error) {
	a.start()
	return a.w.Write(p)
}
