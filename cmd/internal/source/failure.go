package source

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gomodule/redigo/redis"
)

// failure is an error from a source or from the way there.
type failure struct {
	source *Source
	cause  error
}

func (s *Source) failure(cause error) error {
	if cause == nil {
		return nil
	}
	return failure{s, cause}
}

// Error hides the password, which a server without AUTH sends back in its reply,
// perhaps cut short.
func (f failure) Error() string {
	text, _, _ := strings.Cut(f.cause.Error(), ", with args beginning with")
	return fmt.Sprintf("%v: %s", f.source, text)
}

func (f failure) Unwrap() error { return f.cause }

// Refused reports whether a reply or an error is Redis's own, and starts with a prefix.
func Refused(reply any, prefix string) bool {
	err, _ := reply.(error)
	refusal, ok := errors.AsType[redis.Error](err)
	return ok && strings.HasPrefix(string(refusal), prefix)
}

// Passing reports whether err is one that a restart or a failover would cause.
func Passing(err error) bool {
	for _, prefix := range [...]string{"LOADING", "READONLY", "MASTERDOWN", "BUSY ", "UNBLOCKED", "NOGROUP", "ERR no such key"} {
		if Refused(err, prefix) {
			return true
		}
	}
	return errors.As(err, new(failure)) && !Refused(err, "")
}
