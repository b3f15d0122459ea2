package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/throngdb/throng/grammar"
)

func (a *app) replCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repl",
		Short: "Explore the audience interactively",
		Long: "Count expressions as you type them; .help lists what else there is. When standard\n" +
			"input is not a terminal, print one count for each line, and exit with 1\nat the end if any line failed.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			conn, err := a.conn(cmd.Context(), mustExist)
			if err != nil {
				return err
			}
			if a.interactive() {
				return a.newSession(conn).prompt(cmd.Context())
			}
			return a.newSession(conn).answerLines(cmd.Context())
		},
	}
	a.addAsOfFlag(cmd)
	return cmd
}

// answerLines answers each line of standard input before it reads the next.
func (s *session) answerLines(ctx context.Context) error {
	input := bufio.NewReaderSize(s.stdin, grammar.MaxBytes+len("\r\n"))
	failed := 0
	for number := 1; ctx.Err() == nil; number++ {
		line, err := readLine(input)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil && !errors.Is(err, errLongLine) {
			return err
		}
		if err == nil {
			err = s.answer(ctx, line)
		}
		if errors.Is(err, errLeave) {
			break
		}
		if errors.Is(err, syscall.EPIPE) {
			return err
		} else if err != nil {
			failed++
			s.notef("throng: input line %d: %s", number, describe(err))
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of the lines failed", failed)
	}
	return ctx.Err()
}

var errLongLine = errors.New("an expression may have at most 1 MiB")

// readLine returns the next line, or passes over one that overflows input's buffer.
func readLine(input *bufio.Reader) (string, error) {
	line, more, err := input.ReadLine()
	if !more {
		return string(line), err
	}
	for more {
		_, more, _ = input.ReadLine() // an error ends the line, and the next read meets it again
	}
	return "", errLongLine
}
