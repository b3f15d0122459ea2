package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/throngdb/throng/cmd/internal/chart"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

type insightReply interface {
	proto.Message
	GetWarnings() []string
}

// asking makes cmd a query: it makes one call, and prints the reply as JSON or
// as draw has it.
func asking[R insightReply](a *app, cmd *cobra.Command,
	call func(ctx context.Context, client throngv1.InsightServiceClient, args []string) (R, error),
	draw func(screen chart.Screen, reply R, args []string) string,
) *cobra.Command {
	a.addAsOfFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		conn, err := a.conn(cmd.Context(), mustExist)
		if err != nil {
			return err
		}
		reply, err := call(cmd.Context(), throngv1.NewInsightServiceClient(conn), args)
		if err != nil {
			return err
		}
		if a.warn(reply.GetWarnings()); a.json {
			return a.printJSON(jsonFields(reply))
		}
		_, err = io.WriteString(a.stdout, draw(a.screen(), reply, args))
		return err
	}
	return cmd
}

// unfinishedMark follows the figures of a period within which the data ends.
const unfinishedMark = "*"

// unfinishedNote explains the mark, if there is a day on which the data ends.
func unfinishedNote(through string) string {
	if through == "" {
		return ""
	}
	return "\n" + unfinishedMark + " Part of a period: the data ends on " + printable(through) + ".\n"
}

// periodFlag is --period.
type periodFlag struct{ period *throngv1.Period }

var periods = []string{"day", "week", "month", "year"}

func (periodFlag) Type() string { return "period" }

func (f periodFlag) String() string {
	if *f.period == throngv1.Period_PERIOD_UNSPECIFIED {
		return ""
	}
	return enumWord(*f.period)
}

func (f periodFlag) Set(text string) error {
	if *f.period = throngv1.Period(throngv1.Period_value["PERIOD_"+strings.ToUpper(text)]); *f.period == 0 {
		return errors.New("it is one of " + strings.Join(periods, ", "))
	}
	return nil
}

// atLeastOne refuses a zero for flags whose zero would mean the default.
func atLeastOne(cmd *cobra.Command, flags ...string) error {
	for _, name := range flags {
		if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "0" {
			return errors.New("--" + name + " must be at least 1")
		}
	}
	return nil
}
