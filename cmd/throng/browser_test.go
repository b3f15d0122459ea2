package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// patience bounds each wait for the page. It is long, for machines under load.
const patience = 30 * time.Second

// browser is a tab of headless Chromium. It works the page as a user would, and
// finds things by what they say.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program(t, "chromium")), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	check(t, chromedp.Do(ctx))

	// An exception, or anything that the content security policy refuses, fails the test.
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.IsException() || strings.Contains(message.Text, "Content Security Policy") {
				t.Errorf("the page reported: %s", message.Text)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); <-done })
	return browser{t, ctx}
}

// in returns the browser for use in a subtest.
func (b browser) in(t *testing.T) browser { return browser{t, b.ctx} }

func (b browser) do(what string, steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.t.Fatalf("%s: %v\nThe page says:\n%s", what, err, evaluate[string](b, "document.body.innerText"))
	}
}

// script fills each %s with an argument as a JavaScript literal.
func script(format string, args ...any) string {
	literals := make([]any, len(args))
	for i, arg := range args {
		literal, _ := json.Marshal(arg)
		literals[i] = literal
	}
	return fmt.Sprintf(format, literals...)
}

func evaluate[T any](b browser, expression string) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	check(b.t, err)
	return result
}

// await waits for an expression to hold, even across a reload.
func (b browser) await(condition string) {
	b.t.Helper()
	b.do("waiting for "+condition, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
			if holds, _ := chromedp.Run(ctx, chromedp.Evaluate[bool]("!!("+condition+")")); holds {
				return nil
			}
		}
		return ctx.Err()
	}))
}

func (b browser) open(link string) {
	b.t.Helper()
	b.do("opening "+link, chromedp.Navigate("about:blank"), chromedp.Navigate(link))
}

func (b browser) see(text string) {
	b.t.Helper()
	b.await(script("document.body.innerText.includes(%s)", text))
}

// settle waits until nothing is loading.
func (b browser) settle() {
	b.t.Helper()
	b.await(`document.querySelector("main") && !document.querySelector("[aria-busy=true], .skeleton")`)
}

// control waits for the last usable control with that label or text, and returns an expression for it.
func (b browser) control(label string) string {
	b.t.Helper()
	find := script(`[...document.querySelectorAll("a, button, input, select, summary, b, [role=textbox], [role=option] span")].findLast(
		e => (e.ariaLabel ?? e.textContent) === %s && !e.disabled && !e.closest("[inert]") && e.checkVisibility())`, label)
	b.await(find)
	return find
}

func (b browser) click(label string) {
	b.t.Helper()
	at := evaluate[[]float64](b, `(e => { e.scrollIntoView({block: "center"}); const r = e.getBoundingClientRect();
		return [r.x + r.width / 2, r.y + r.height / 2] })(`+b.control(label)+`)`)
	b.do("clicking "+label, chromedp.MouseClickXY(at[0], at[1]))
}

func (b browser) press(keys string) {
	b.t.Helper()
	b.do("typing "+keys, chromedp.KeyEvent(keys))
}

// fill replaces what a text box holds.
func (b browser) fill(label, text string) {
	b.t.Helper()
	evaluate[bool](b, b.control(label)+`.focus(), document.execCommand("selectAll")`)
	b.press(text)
}

// choose picks from a select, whose list is no part of the page.
func (b browser) choose(label, option string) {
	b.t.Helper()
	evaluate[bool](b, script(`(e => { e.value = [...e.options].find(o => o.text === %s).value;
		return e.dispatchEvent(new Event("change", {bubbles: true})) })`, option)+`(`+b.control(label)+`)`)
}

func (b browser) chooseFile(path string) {
	b.t.Helper()
	b.control("File")
	b.do("choosing "+path, chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{path}))
}

func (b browser) wantCount(count any) {
	b.t.Helper()
	b.await(script(`document.querySelector("[aria-busy=false] > #count")?.textContent.replaceAll(",", "") === %s`, fmt.Sprint(count)))
}

func (b browser) wantText(expression string) {
	b.t.Helper()
	b.await(script(`document.querySelector(".cm-content")?.innerText === %s`, expression))
}
