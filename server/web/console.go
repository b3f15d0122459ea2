package web

import (
	"bytes"
	"crypto/rand"
	"embed"
	"net/http"
)

// assets is what "npm run build" makes of the sources in console.
//
//go:embed assets
var assets embed.FS

// policy lets the page load only from its own server. The nonce is for the
// style sheet that the editor makes.
const policy = "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-NONCE'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// addConsole serves the page and its files to anyone, since they hold no data.
func addConsole(mux *http.ServeMux) {
	mux.Handle("GET /assets/{file}", http.FileServerFS(assets))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		page, _ := assets.ReadFile("assets/index.html") // It is embedded.
		nonce := []byte(rand.Text())
		withNonce := func(text []byte) []byte { return bytes.Replace(text, []byte("NONCE"), nonce, 1) }
		w.Header().Set("Content-Security-Policy", string(withNonce([]byte(policy))))
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(withNonce(page))
	})
}
