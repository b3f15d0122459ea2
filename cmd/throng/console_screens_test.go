package main

import (
	"flag"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"google.golang.org/grpc"

	"github.com/throngdb/throng/cmd/internal/sample"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
)

var screensFolder = flag.String("screens", "", "the `folder` for TestScreens to put screenshots in")

// addSample gives a server the demo's audience, and returns its client.
func addSample(t *testing.T, at addresses, users uint32) throngv1.SegmentServiceClient {
	conn, err := grpc.NewClient(at.Address, server.DialOptions()...)
	check(t, err)
	t.Cleanup(func() { conn.Close() })
	client := throngv1.NewSegmentServiceClient(conn)
	_, err = sample.Import(t.Context(), client, users, time.Now())
	check(t, err)
	return client
}

// shoot saves the page as a wide and a narrow window show it, neither of which may scroll sideways.
func (b browser) shoot(name string) {
	b.t.Helper()
	evaluate[bool](b, "scrollTo(0, 0), true")
	for _, window := range []struct {
		name  string
		width int64
	}{{"narrow", 390}, {"wide", 1280}} {
		b.do("resizing", chromedp.EmulateViewport(window.width, 760), chromedp.Sleep(150*time.Millisecond))
		if evaluate[bool](b, "document.documentElement.scrollWidth > innerWidth") {
			b.t.Errorf("%s is wider than a %s window", name, window.name)
		}
		image, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		check(b.t, err)
		check(b.t, os.WriteFile(filepath.Join(*screensFolder, name+"-"+window.name+".png"), image, 0o600))
	}
}

// TestScreens takes screenshots of each page, for people to look at.
func TestScreens(t *testing.T) {
	if *screensFolder == "" {
		t.Skip("give -screens FOLDER")
	}
	b, w := newBrowser(t), newWorkspace(t)
	at := w.serveHTTP()
	visit := func(name, page string) {
		b.open(at.Console + "#/" + page)
		b.settle()
		b.shoot(name)
	}
	pages := []string{"segment", "saved", "breakdown", "activity", "overlap", "retention", "map", "names", "user", "upload"}
	visit("welcome", "segment")
	w.shell("throng add --create member 1")
	for _, page := range pages {
		visit("empty-"+page, page)
	}

	addSample(t, at, 1_000_000)
	w.shell(`throng save lapsed_vip '@vip AND NOT purchase IN LAST 30 DAYS'; throng save newsletter 'member AND email_ok AND NOT unsubscribed'`)
	segment := url.QueryEscape("member AND (active_7d OR purchase IN LAST 90 DAYS) AND NOT unsubscribed")
	full := map[string]string{
		"segment": "q=" + segment, "breakdown": "by=country&q=active_7d", "activity": "by=purchase", "retention": "by=purchase",
		"overlap": "with=member%0Aemail_ok%0Apurchase%0A@vip", "user": "q=@vip&id=" + w.shell("throng ids @vip --limit 1 2>/dev/null"),
	}
	for _, page := range pages[:len(pages)-1] {
		visit("full-"+page, page+"?"+full[page])
		for state, reply := range map[string]string{"loading": "new Promise(() => {})", "failing": "Promise.reject()"} {
			b.open(at.Console + "#/upload")
			b.settle()
			evaluate[bool](b, "fetch = () => "+reply+script(", location.hash = %s, true", "/"+page+"?"+full[page]))
			b.shoot(state + "-" + page)
		}
	}
	visit("more-bins", "breakdown?by=age")
	visit("more-city", "map?near=52.52,13.405,40km")
	visit("more-mistake", "segment?q=member+AND+NOT+unsubscibed")
	visit("more-rows", "segment?q="+url.QueryEscape("count(purchase IN LAST 90 DAYS) >= 3 AND country IN ('DE', 'AT') AND bucket('a') < 90 AND near(home, 52.5, 13.4, 9 km)"))
	b.click("Why?")
	b.click("Add condition")
	b.control("age")
	b.shoot("more-picker")
	b.click("Export")
	b.choose("Format", "Meta custom audience")
	b.shoot("more-export")

	writeCustomers(t, filepath.Join(w.dir, "customers.csv"))
	b.open(at.Console + "#/upload")
	b.chooseFile(filepath.Join(w.dir, "customers.csv"))
	b.see("can be read")
	b.shoot("full-upload")
	b.choose("Type of Note", "number")
	b.click("More options")
	b.click("Import")
	b.await(`document.querySelector("[role=alert]")`)
	b.shoot("failing-upload")
	b.choose("Type of Note", "text")
	b.click("Import")
	b.see("Imported")
	b.shoot("more-imported")
	w.shell("throng access add a --rights count")
	b.open(at.Console)
	b.see("Sign in")
	b.shoot("more-token")
}
