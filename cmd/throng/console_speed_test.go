package main

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/throngdb/throng/cmd/internal/sample"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

var (
	speedUsers = flag.Uint("users", 0, "the `number` of users for TestConsoleSpeed")
	speedTags  = flag.Int("tags", 100_000, "the `number` of further tags for TestConsoleSpeed")
)

// timeKey presses a key, and returns the milliseconds from there to the frame
// in which a condition, which the key must first make false, holds.
func (b browser) timeKey(key, condition string) float64 {
	b.t.Helper()
	evaluate[bool](b, `window.took = new Promise(resolve => addEventListener("keydown", ({timeStamp}) => {
		let waiting = false;
		const observer = new MutationObserver(() => {
			if (!(`+condition+`)) waiting = true;
			else if (waiting) {
				observer.disconnect();
				requestAnimationFrame(() => resolve(performance.now() - timeStamp));
			}
		});
		observer.observe(document.body, {subtree: true, childList: true, attributes: true, characterData: true});
	}, {once: true, capture: true})), true`)
	b.press(key)
	return evaluate[float64](b, script("Promise.race([took, new Promise((_, fail) => setTimeout(fail, %s))])", patience.Milliseconds()))
}

// TestConsoleSpeed reports how soon the page follows a key.
func TestConsoleSpeed(t *testing.T) {
	if *speedUsers == 0 {
		t.Skip("give -users NUMBER")
	}
	w := newWorkspace(t)
	at := w.serveHTTP()
	addTags(t, addSample(t, at, uint32(*speedUsers)), *speedTags)
	b := newBrowser(t)
	// Each round deletes the last character and types it again. It first awaits the
	// count, which could be taken for the next, and then at times the details' start.
	report := func(what, call, key, condition string) {
		var times, calls []float64
		for round := range 8 {
			b.press(kb.Backspace)
			time.Sleep(50 * time.Millisecond)
			evaluate[bool](b, `new Promise(resolve => {
				const look = () => document.querySelector("[aria-busy=true] > #count") ? setTimeout(look, 2) : resolve(true);
				look();
			})`)
			time.Sleep(time.Duration(50+30*round) * time.Millisecond)
			evaluate[bool](b, "performance.clearResourceTimings(), true")
			times = append(times, b.timeKey(key, condition))
			time.Sleep(20 * time.Millisecond) // for the call to be listed
			calls = append(calls, evaluate[float64](b, script("performance.getEntries().findLast(e => e.name.endsWith(%s)).duration", call)))
		}
		slices.Sort(times)
		slices.Sort(calls)
		t.Logf("median %4.0f ms (the call %4.0f), slowest %4.0f  %s", times[len(times)/2], calls[len(calls)/2], times[len(times)-1], what)
	}
	for _, segment := range sample.Segments {
		b.open(segmentLink(at.Console, segment.Expression))
		b.settle()
		b.click("Expression")
		report(segment.Expression, "batch-count", segment.Expression[len(segment.Expression)-1:], `/\d/.test(document.querySelector("[aria-busy=false] > #count")?.textContent)`)
	}
	b.fill("Expression", "follows:12")
	report("completion", "complete", "2", `document.querySelector(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) li")?.textContent.startsWith("follows:12")`)
	b.click("Browse")
	b.fill("Search", "ows:12")
	report("searching the list", "find-names", "2", `document.querySelector(".card > [aria-busy=false]")`)
}

func addTags(t *testing.T, client throngv1.SegmentServiceClient, tags int) {
	rows := &throngv1.TagRows{Ids: &throngv1.Ids{}}
	for i := range uint32(tags) {
		rows.Tags, rows.TagIndexes = append(rows.Tags, fmt.Sprint("follows:", i)), append(rows.TagIndexes, i)
		rows.Ids.Integers = append(rows.Ids.Integers, i)
	}
	stream, err := client.Import(t.Context())
	check(t, err)
	check(t, stream.Send(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_TagRows{TagRows: rows}}))
	check(t, stream.Send(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_Commit{Commit: &throngv1.Commit{}}}))
	_, err = stream.CloseAndRecv()
	check(t, err)
}
