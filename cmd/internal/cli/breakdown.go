package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/throngdb/throng/cmd/internal/chart"
	"github.com/throngdb/throng/grammar"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) breakdownCommand() *cobra.Command {
	request := new(throngv1.BreakdownRequest)
	cmd := asking(a, &cobra.Command{
		Use:   "breakdown [EXPR] --by NAME",
		Short: "Split the matching users by an attribute, an event or tags",
		Long: "Split the matching users, or all users: by the most common texts or tags, into the\n" +
			"bins of a number, the periods of an event or a date, or the grid cells of a location.",
		Example: "  throng breakdown @vip --by country\n  throng breakdown member --by 'interest:*'\n  throng breakdown --by visit --period month",
		Args: cobra.MatchAll(textArgs(cobra.MaximumNArgs(1)), func(cmd *cobra.Command, _ []string) error {
			return atLeastOne(cmd, "limit")
		}),
	}, func(ctx context.Context, client throngv1.InsightServiceClient, args []string) (*throngv1.BreakdownResponse, error) {
		request.Expression, request.AsOf = append(args, "all()")[0], a.asOf
		reply, err := client.Breakdown(ctx, request)
		if reply.GetKind() == throngv1.Kind_KIND_LOCATION && reply.GetOther() > 0 && !a.json && isTerminal(a.stdout) {
			return client.Breakdown(ctx, wholeGrid(request, reply.GetWidth()))
		}
		return reply, err
	}, func(screen chart.Screen, reply *throngv1.BreakdownResponse, _ []string) string {
		if reply.GetKind() == throngv1.Kind_KIND_LOCATION && screen.Width > 0 {
			return drawGrid(screen, reply, int(request.GetLimit()))
		}
		return screen.Draw(breakdownTable(reply)) + unfinishedGroup(reply.GetGroups()) + numberSummary(screen, reply.GetSummary())
	})
	flags := cmd.Flags()
	flags.StringVar(&request.By, "by", "", "the `name` of an attribute or an event, or a pattern for tags")
	flags.Uint32Var(&request.Limit, "limit", 0, "the most `groups` (default 20; 1,000 for a number's --width or an event's --since)")
	flags.Var(periodFlag{&request.Period}, "period", "day, week, month or year, for an event or a date")
	flags.StringVar(&request.Since, "since", "", "a `day` of the first period (default the latest periods)")
	flags.StringVar(&request.Width, "width", "", "the `size` of a number's bins, or of a grid's cells in degrees")
	_ = cmd.MarkFlagRequired("by") // fails only for a flag that does not exist
	return cmd
}

func breakdownTable(reply *throngv1.BreakdownResponse) chart.Table {
	table := chart.Table{Header: []string{reply.GetBy(), "USERS", "SHARE"}, Texts: 1}
	switch reply.GetKind() {
	case throngv1.Kind_KIND_TEXT, throngv1.Kind_KIND_TAG, throngv1.Kind_KIND_EVENT:
		if reply.GetCount() < reply.GetKnownUsers() {
			table.Header = append(table.Header, "LIFT")
		}
	case throngv1.Kind_KIND_LOCATION:
		table.Header[0] += fmt.Sprintf(" (%s° north and east of)", reply.GetWidth())
	}
	add := func(label string, users uint64, lift string) {
		table.Add([]string{label, grouped(users), percent(users, reply.GetCount()), lift}[:len(table.Header)]...)
	}
	for _, g := range reply.GetGroups() {
		add(groupLabel(g), g.GetCount(), lift(g, reply.GetCount()))
		table.Bars = append(table.Bars, float64(g.GetCount()))
	}
	others := "(other)"
	if more := int64(reply.GetDistinct()) - int64(len(reply.GetGroups())); more > 0 {
		others = "(" + grouped(uint64(more)) + " more)"
	}
	if reply.GetOther() > 0 {
		add(others, reply.GetOther(), "")
	} else if reply.GetDistinct() > uint64(len(reply.GetGroups())) {
		table.Add(others)
	}
	if reply.GetMissing() > 0 {
		add("(no value)", reply.GetMissing(), "")
	}
	table.Add("(all)", grouped(reply.GetCount()))
	return table
}

// groupLabel keeps a stored text from passing for a row such as (no value).
func groupLabel(g *throngv1.BreakdownGroup) string {
	switch label := g.GetLabel(); {
	case g.GetThrough() != "":
		return label + unfinishedMark
	case strings.HasPrefix(label, "("):
		return grammar.QuoteText(label)
	default:
		return label
	}
}

// lift has no meaning for a group or a segment that nobody is in.
func lift(g *throngv1.BreakdownGroup, segment uint64) string {
	if g.GetAll() == 0 || segment == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f", g.GetLift())
}

func unfinishedGroup(groups []*throngv1.BreakdownGroup) string {
	if len(groups) == 0 {
		return ""
	}
	return unfinishedNote(groups[len(groups)-1].GetThrough())
}

func numberSummary(screen chart.Screen, s *throngv1.NumberSummary) string {
	if s == nil {
		return ""
	}
	mean := s.GetMean()
	if whole, decimals, _ := strings.Cut(mean, "."); len(decimals) > 4 && strings.Trim(whole, "-0") != "" {
		f, _ := strconv.ParseFloat(mean, 64)
		mean = strconv.FormatFloat(f, 'f', 4, 64)
	}
	table, row := chart.Table{Header: []string{"SUM", "MEAN"}}, []string{s.GetSum(), mean}
	for _, p := range s.GetPercentiles() {
		name, named := map[uint32]string{0: "MIN", 50: "MEDIAN", 100: "MAX"}[p.GetPercent()]
		if !named {
			name = fmt.Sprint("P", p.GetPercent())
		}
		table.Header, row = append(table.Header, name), append(row, p.GetValue())
	}
	table.Add(row...)
	return "\n" + screen.Draw(table)
}
