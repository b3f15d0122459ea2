package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// mayBeEmpty names the flags for which no text is a real choice.
var mayBeEmpty = []string{"cursor", "null", "prefix"}

// strictText is a flag of text that refuses what would be dropped in silence:
// an empty value, as an unset shell variable leaves, and a second value where
// only one counts.
type strictText struct {
	pflag.Value
	flag *pflag.Flag
}

func makeStrict(flag *pflag.Flag) {
	if strings.HasPrefix(flag.Value.Type(), "string") {
		flag.Value = strictText{flag.Value, flag}
		flag.DefValue = strings.TrimPrefix(flag.DefValue, "[]") // or help shows an empty list as a default
	}
}

func (s strictText) Set(text string) error {
	switch {
	case text == "" && !slices.Contains(mayBeEmpty, s.flag.Name):
		return errors.New("it is empty; give a value, or leave the option out")
	case s.flag.Changed && s.Type() == "string" && text != s.String():
		return errors.New("it takes one value, and has one already")
	}
	return s.Value.Set(text)
}

// fromEnvironment sets each of the flags that was not given from its variable:
// --max-queue from THRONG_MAX_QUEUE.
func fromEnvironment(flags *pflag.FlagSet, names ...string) error {
	for _, name := range names {
		variable := "THRONG_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		if text := os.Getenv(variable); text != "" && !flags.Changed(name) {
			if err := flags.Set(name, text); err != nil {
				return fmt.Errorf("$%s: %w", variable, err)
			}
		}
	}
	return nil
}
