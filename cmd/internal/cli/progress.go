package cli

import (
	"cmp"
	"fmt"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progressTick is also how long a job runs before it gets a bar.
const progressTick = 200 * time.Millisecond

// What a bar's rate is given in.
var (
	inBytes = []progressbar.Option{progressbar.OptionShowBytes(true)}
	inUsers = []progressbar.Option{progressbar.OptionShowIts(), progressbar.OptionSetItsString("users")}
)

// showProgress draws a bar with the rate and the time left until stop is
// called, if standard error is a terminal. A total of 0 is one that is not known.
func (a *app) showProgress(label string, unit []progressbar.Option, measure func() (done, total int64)) (stop func()) {
	if !isTerminal(a.stderr) {
		return func() {}
	}
	bar := progressbar.NewOptions64(-1, append(unit[:len(unit):len(unit)],
		progressbar.OptionSetWriter(a.stderr), progressbar.OptionSetDescription(label), progressbar.OptionSetWidth(20),
		progressbar.OptionUseANSICodes(true), progressbar.OptionSetSpinnerChangeInterval(0))...)
	bar.StartWithoutRender()
	stopped, cleared := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(cleared)
		ticker := time.NewTicker(progressTick)
		defer ticker.Stop()
		for known := int64(0); ; {
			select {
			case <-stopped:
				fmt.Fprint(a.stderr, "\r\x1b[K")
				return
			case <-ticker.C:
			}
			done, total := measure()
			if total != known {
				known = total
				bar.ChangeMax64(total)
			}
			// The bar stays short of its end, because the commit is still to come.
			_ = bar.Set64(min(done, cmp.Or(total, done+1)-1))
		}
	}()
	return func() {
		close(stopped)
		<-cleared
	}
}
