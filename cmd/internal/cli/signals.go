package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	// unwindTime is how long a stopped command gets to return. One that is
	// blocked on a pipe or a terminal cannot.
	unwindTime = time.Second
	// graceTime is how long a stopped process goes on answering calls in flight.
	graceTime = 5 * time.Second
)

var errInterrupted = errors.New("interrupted")

// untilSignal runs command until it returns or is told to stop, then cleans up.
func (a *app) untilSignal(command func(context.Context) error) error {
	// Dying of a closed pipe would cut off the commands that this one serves.
	signal.Ignore(syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // nohup
		signal.Notify(signals, syscall.SIGHUP)
	}

	running, stop := context.WithCancel(context.Background())
	grace, hurry := context.WithCancel(context.Background())
	defer hurry()
	go func() {
		a.awaitStop(signals)
		signal.Stop(signals) // so that another ends the process at once
		stop()
		time.AfterFunc(graceTime, hurry)
	}()

	result := make(chan error, 1)
	go func() { result <- command(running) }()
	err := errInterrupted
	select {
	case err = <-result:
	case <-running.Done():
		select {
		case err = <-result:
		case <-time.After(unwindTime):
		}
	}
	switch {
	case err != nil && running.Err() != nil:
		err = errInterrupted
	case errors.Is(err, syscall.EPIPE): // the reader has all it wants
		err = nil
	}
	stop()
	return errors.Join(err, a.cleanUp(grace))
}

// awaitStop returns at the first signal that is meant for the whole command.
func (a *app) awaitStop(signals <-chan os.Signal) {
	for received := range signals {
		cancel := a.onInterrupt.Load()
		if received != os.Interrupt || cancel == nil {
			return
		}
		(*cancel)()
	}
}
