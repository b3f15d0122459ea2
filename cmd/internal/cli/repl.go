package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/throngdb/throng/grammar"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) replCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repl",
		Short: "Count expressions as you type them",
		Long: "Count expressions as you type them. When standard input is not a terminal,\n" +
			"print one count for each line, and exit with 1 at the end if any line failed.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := a.client(cmd.Context(), mustExist)
			if err != nil {
				return err
			}
			if a.interactive() {
				return a.prompt(cmd.Context(), client)
			}
			return a.countLines(cmd.Context(), client)
		},
	}
	a.addAsOfFlag(cmd)
	return cmd
}

// countLines answers each line of standard input before it reads the next.
func (a *app) countLines(ctx context.Context, client throngv1.SegmentServiceClient) error {
	input := bufio.NewReaderSize(a.stdin, grammar.MaxBytes+len("\r\n"))
	failed := 0
	for number := 1; ctx.Err() == nil; number++ {
		line, err := readLine(input)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil && !errors.Is(err, errLongLine) {
			return err
		}
		if err == nil && isBlank(line) {
			continue
		}
		var result counted
		if err == nil {
			result, _, err = a.timedCount(ctx, client, line)
		}
		if err != nil {
			failed++
			a.notef("throng: input line %d: %s", number, describe(err))
		} else if err := a.printCount(result); err != nil {
			return err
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

// isBlank reports whether a line holds at most a comment.
func isBlank(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#' && !strings.Contains(line, "\n")
}
