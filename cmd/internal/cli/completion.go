package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/throngdb/throng/grammar"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// completionTime is how long a key may keep its user waiting.
const completionTime = 3 * time.Second

// offer is the texts that could replace an input from a byte offset on.
type offer struct {
	start int
	texts []string
	more  bool
}

func (o offer) from(start int) offer {
	o.start += start
	return o
}

// offerFor asks the service. A failure offers nothing, as does a stored text
// that would control the terminal.
func offerFor(ctx context.Context, client throngv1.InsightServiceClient, text string) offer {
	ctx, cancel := context.WithTimeout(ctx, completionTime)
	defer cancel()
	reply, err := client.Complete(ctx, &throngv1.CompleteRequest{Text: text, Limit: 200})
	if err != nil {
		return offer{}
	}
	letters := []rune(text)
	o := offer{start: len(string(letters[:min(len(letters), int(reply.GetStart()))])), more: reply.GetMore()}
	for _, c := range reply.GetCandidates() {
		if text := c.GetText(); text == printable(text) && !strings.Contains(text, "\t") {
			o.texts = append(o.texts, text)
		}
	}
	return o
}

// The options, and the commands' first arguments, that are names. Each has the
// start of an expression after which the same names fit.
var (
	nameFlags     = map[string]string{"by": "(", "returning": "count(", "event": "count(", "tag": "any("}
	nameArguments = map[string]string{"retention": "count(", "record": "count(", "add": "any(", "remove": "any(", "pin": "any(", "drop": "("}
)

// offerName completes a word that is just a name.
func offerName(ctx context.Context, client throngv1.InsightServiceClient, lead, word string) offer {
	quoted := lead + "`" + strings.ReplaceAll(strings.TrimLeft(word, "`'\""), "`", "``")
	o := offerFor(ctx, client, quoted)
	for i, text := range o.texts {
		o.texts[i] = grammar.QuoteName(grammar.Tokens(text)[0].Unquoted())
	}
	o.start = 0
	return o
}

// addShellCompletion has the scripts of "throng completion" offer the
// database's names, and go on with expressions.
func (a *app) addShellCompletion(root *cobra.Command) {
	names := func(lead string) cobra.CompletionFunc {
		return a.completing(func(ctx context.Context, client throngv1.InsightServiceClient, word string) (texts []string) {
			for _, text := range offerName(ctx, client, lead, word).texts {
				texts = append(texts, grammar.Tokens(text)[0].Unquoted())
			}
			return texts
		})
	}
	expression := a.completing(func(ctx context.Context, client throngv1.InsightServiceClient, word string) (texts []string) {
		o := offerFor(ctx, client, word)
		for _, text := range o.texts {
			texts = append(texts, word[:o.start]+text)
		}
		return texts
	})
	for _, cmd := range root.Commands() {
		flags := map[string]cobra.CompletionFunc{"within": expression, "period": cobra.FixedCompletions(periods, cobra.ShellCompDirectiveNoFileComp)}
		for flag, lead := range nameFlags {
			flags[flag] = names(lead)
		}
		for flag, complete := range flags {
			_ = cmd.RegisterFlagCompletionFunc(flag, complete) // fails if the command has no such option
		}
		c, isDot := findDotCommand(cmd.Name())
		if lead := nameArguments[cmd.Name()]; lead != "" || isDot && c.words != allWords {
			cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, word string) ([]string, cobra.ShellCompDirective) {
				if lead != "" && len(args) == 0 {
					return names(lead)(cmd, args, word)
				} else if lead == "" && len(args) >= c.words {
					return expression(cmd, args, word)
				}
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
		}
	}
}

func (a *app) completing(texts func(context.Context, throngv1.InsightServiceClient, string) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, word string) ([]string, cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(cmd.Root().Context(), completionTime)
		defer cancel()
		if a.settleRemote(cmd) != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		conn, err := a.conn(ctx, mustExist)
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return texts(ctx, throngv1.NewInsightServiceClient(conn), word), cobra.ShellCompDirectiveNoFileComp
	}
}
