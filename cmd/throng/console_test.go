package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	cdp "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/xuri/excelize/v2"
)

const markup = "<img src=x onerror=alert(1)>"

// writeCustomers makes up a telephone company's table, and counts those of its
// customers who pay 70.5 or more from month to month.
func writeCustomers(t *testing.T, path string) (count int) {
	random, table := rand.New(rand.NewPCG(1, 2)), new(bytes.Buffer)
	fmt.Fprintln(table, "customerID,Contract,tenure,Monthly Charges,Joined,Note")
	for i := range 3000 {
		contract, cents := []string{"Month-to-month", "One year", "Two year"}[random.IntN(3)], 1800+random.IntN(10000)
		fmt.Fprintf(table, "%04d-AB,%s,%d,%d.%02d,2026-%02d-15,=it's %d%%\n", i, contract, random.IntN(72), cents/100, cents%100, 1+i%12, i%7)
		if contract == "Month-to-month" && cents >= 7050 {
			count++
		}
	}
	check(t, os.WriteFile(path, table.Bytes(), 0o600))
	return count
}

// TestConsole follows one database from empty to locked, so each part builds on those before.
func TestConsole(t *testing.T) {
	t.Parallel()
	b, w := newBrowser(t), newWorkspace(t)
	home := w.serveHTTP().Console
	for _, part := range []struct {
		name string
		run  func(browser, workspace, string)
	}{
		{"from upload to export", fromUploadToExport},
		{"text and rows stay in step", textAndRowsStayInStep},
		{"stored text is text", storedTextIsText},
		{"a late reply is dropped", lateReplyIsDropped},
		{"keyboard", keyboardAlone},
		{"insight", insightPages},
		{"a filtered sheet", filteredSheet},
		{"token", tokenIsAskedFor},
	} {
		if !t.Run(part.name, func(t *testing.T) { part.run(b.in(t), workspace{t, w.dir}, home) }) {
			return
		}
	}
}

func segmentLink(home, expression string) string {
	return home + "#/segment?q=" + url.QueryEscape(expression)
}

func fromUploadToExport(b browser, w workspace, home string) {
	file := filepath.Join(w.dir, "customers.csv")
	count := writeCustomers(b.t, file)
	b.open(home)
	b.see("There is no data here yet")
	b.click("Upload a file")
	b.chooseFile(file)
	b.see("All 3,000 rows can be read")
	b.await(b.control("Type of Monthly Charges") + `.value === "number"`)
	b.click("Import")
	b.see("Imported 3,000 rows")
	b.click("Build a segment")
	b.wantCount(3000)

	b.click("Add condition")
	b.click("Contract")
	b.click("Value")
	b.click("Month-to-month")
	b.click("Add condition")
	b.click("Monthly Charges")
	b.see("A condition without a value is not counted")
	b.fill("Value", "70.5")
	const expression = "Contract = 'Month-to-month' AND `Monthly Charges` >= 70.5"
	b.wantText(expression)
	b.wantCount(count)
	b.settle()
	b.click("Why?")
	b.see("Monthly Charges` is ")

	b.click("Save")
	b.fill("Name", "at risk"+kb.Enter)
	b.see("Saved.")
	w.want("throng count '@`at risk`'", fmt.Sprint(count))

	b.click("Export")
	b.click("Add a column")
	b.click("Note")
	b.wantDownload("at risk.csv", w.shell("throng export '@`at risk`' --columns Note -o - 2>/dev/null"))

	b.await(`location.hash.includes("70.5")`)
	b.open(evaluate[string](b, "location.href"))
	b.wantText(expression)
	w.shell("throng save new '@`at risk` AND tenure < 6'")
	b.click("Saved")
	b.see(fmt.Sprintf("at risk\t%d\t\n%s\n\tnew", count, expression))
	b.click("Delete new")
	b.click("Delete")
	b.await(`!document.querySelector("[aria-label='Delete new']")`)
}

func filteredSheet(b browser, w workspace, home string) {
	book, file := excelize.NewFile(), filepath.Join(w.dir, "shown.xlsx")
	check(b.t, errors.Join(
		book.SetSheetCol("Sheet1", "A1", &[]string{"id", "ann", "bo", "cy"}), book.SetRowVisible("Sheet1", 3, false),
		book.AutoFilter("Sheet1", "A1:A4", []excelize.AutoFilterOptions{{Column: "A", Expression: "x != bo"}}), book.SaveAs(file),
	))
	b.open(home + "#/upload")
	b.chooseFile(file)
	b.see("row 3 is hidden by a filter")
	b.choose("Rows that a filter hides", "Import them too")
	b.see("All 3 rows can be read")
	b.choose("Rows that a filter hides", "Leave them out")
	b.see("All 2 rows can be read")
	b.click("Import")
	b.see("Skipped 1 row that a filter hides")
	w.want("throng ids shown", "ann\ncy")
}

// wantDownload presses Download, and compares the file that arrives.
func (b browser) wantDownload(name, want string) {
	b.t.Helper()
	folder := b.t.TempDir()
	_, err := chromedp.CallBrowser(b.ctx, cdp.SetDownloadBehavior, cdp.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	check(b.t, err)
	b.click("Download")
	var got []byte
	for start := time.Now(); len(got) == 0 && time.Since(start) < patience; time.Sleep(20 * time.Millisecond) {
		got, _ = os.ReadFile(filepath.Join(folder, name))
	}
	if string(got) != want+"\n" {
		b.t.Fatalf("downloaded %.200q, want %.200q", got, want)
	}
}

func textAndRowsStayInStep(b browser, w workspace, home string) {
	// Adding a row makes the builder print every other row too.
	const expression = "Contract IN ('One year', 'Two year') AND NOT (Note LIKE '%it''s 3\\%%' OR tenure BETWEEN 1 AND 9) AND " +
		"atleast(1, Joined SINCE 2026-03-01, NOT @`at risk`) AND bucket('a') < 90 AND Note IS NOT NULL"
	b.open(segmentLink(home, expression))
	b.await(`document.querySelectorAll(".condition").length === 7 && document.querySelectorAll(".condition > code").length === 1`)
	b.click("Add condition")
	b.click("tenure")
	b.choose("Test", "is under")
	b.fill("Value", "50")
	b.wantText(expression + " AND tenure < 50")
	count, err := w.command("throng", "count", expression+" AND tenure < 50").Output()
	check(b.t, err)
	b.wantCount(strings.TrimSpace(string(count)))

	b.fill("Expression", "tenure > 3 AND Contrct = 'x'")
	b.see(`did you mean "Contract"`)
	b.await(`document.querySelector(".cm-lintRange-error")?.textContent === "Contrct"`)
	b.fill("Expression", "Month")
	b.see("Number · 3,000")
	time.Sleep(100 * time.Millisecond) // The editor ignores keys just after its list opens.
	b.press(kb.Tab + " > 20")
	b.wantText("`Monthly Charges` > 20")
	b.await(`document.querySelector("[aria-label=Test]")?.value === "is over"`)
}

func storedTextIsText(b browser, w workspace, home string) {
	w.shell(fmt.Sprintf("throng add --create '%s' '%[1]s' 0001-AB; throng save '%[1]s' '`%[1]s`'; throng set '%[1]s' 'Note=%[1]s'", markup))
	for _, link := range []string{
		home + "#/names", home + "#/saved", home + "#/user?id=" + url.QueryEscape(markup), home + "#/breakdown?by=Note",
		segmentLink(home, "`"+markup+"`"), segmentLink(home, "`"+markup+"!`"),
	} {
		b.open(link)
		b.see(markup)
		b.settle()
		if evaluate[bool](b, `!!document.querySelector("main img")`) {
			b.t.Errorf("%s has made an image of a name", link)
		}
	}
}

func lateReplyIsDropped(b browser, w workspace, home string) {
	b.open(home)
	b.wantCount(3001)
	// This reply is held back, and is deaf to being cancelled, as one that is already on its way would be.
	evaluate[bool](b, `const plain = fetch;
		window.fetch = async (path, request) => {
			if (!request.body.includes('["tenure > 1",')) return plain(path, request);
			const reply = await plain(path, {...request, signal: null});
			await new Promise(resolve => { window.release = resolve });
			const body = await reply.json();
			setTimeout(() => { window.delivered = true }, 100);
			return {ok: true, json: async () => body};
		}; true`)
	b.fill("Expression", "tenure > 1")
	b.await("window.release")
	b.press("5")
	count := w.shell("throng count 'tenure > 15'")
	b.wantCount(count)
	evaluate[bool](b, "release(), true")
	b.await("window.delivered")
	b.wantCount(count)
}

func keyboardAlone(b browser, w workspace, home string) {
	tabTo := func(label string) {
		b.t.Helper()
		b.control(label)
		for range 60 {
			if b.press(kb.Tab); evaluate[bool](b, script("(document.activeElement.ariaLabel ?? document.activeElement.textContent) === %s", label)) {
				return
			}
		}
		b.t.Fatalf("Tab does not reach %q", label)
	}
	b.open(home)
	tabTo("Add condition")
	b.press(kb.Enter)
	b.control("tenure")
	b.press("ten")
	b.await(`document.querySelector("[role=listbox][aria-busy=false] [aria-selected=true] span")?.textContent === "tenure"`)
	b.press(kb.Enter)
	tabTo("Test")
	b.press(kb.ArrowDown + kb.Tab + "12")
	b.wantCount(w.shell("throng count 'tenure <= 12'"))
	tabTo("Why?") // which lies beyond the editor
	tabTo("Breakdown")
	b.press(kb.Enter)
	tabTo("One year")
	b.press(kb.Enter)
	b.wantText("(tenure <= 12) AND Contract = 'One year'")
}

func insightPages(b browser, w workspace, home string) {
	w.shell(`throng record --create visit 1 2 3 4 --time 2026-09-01; throng record visit 1 --time 2026-09-08
		throng add --create vip 1 2; throng set --create --type location 1 home=52.52,13.405; throng set 2 home=48.2,16.4`)
	for page, want := range map[string]string{
		"activity?as_of=2026-09-10":  "2026-09-01\t4\t",
		"retention?as_of=2026-09-10": "\t4\t4\t1",
		"overlap?q=vip&with=visit":   "visit\t4\t2\t2\t4",
		"map":                        "3,003 users without a location",
		"breakdown?by=tenure":        "Median",
		"user?id=1":                  "visit\t2026-09-01\t2026-09-08\t2",
	} {
		b.open(home + "#/" + page)
		b.settle()
		evaluate[bool](b, `document.querySelector("summary")?.click(), true`)
		b.see(want)
	}

	// The visits end on a Tuesday, so their last week is unfinished.
	for page, want := range map[string]string{"activity": "2026-09-07*\t1\t", "retention": "\t4\t4\t1*"} {
		b.open(home + "#/" + page + "?as_of=2026-09-10&period=PERIOD_WEEK")
		b.see("* Part of a period: the data ends on 2026-09-08.")
		b.click("Show the figures")
		b.see(want)
	}
}

func tokenIsAskedFor(b browser, w workspace, home string) {
	counter, reader := w.shell("throng access add a --rights count 2>/dev/null"), w.shell("throng access add b --rights read 2>/dev/null")
	b.open(segmentLink(home, "vip"))
	b.fill("Access token", "guess"+kb.Enter)
	b.see("the token is wrong")
	b.fill("Access token", counter+kb.Enter)
	b.wantCount(2)
	b.see("Your token shows counts, but not single users")
	b.click("Export")
	b.click("Download")
	b.see(`this needs the right "read"`)
	b.click("Cancel")
	b.click("Sign out")
	b.fill("Access token", reader+kb.Enter)
	b.wantCount(2)
	b.click("Export")
	b.wantDownload("segment.csv", "id\n1\n2")
}
